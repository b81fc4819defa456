import type { AmountToken } from '../text/tokens.ts';
import { amountRole } from './roles.ts';
import type { Unit } from './units.ts';

const CENT = 0.011;

/** Arithmetic tells what an amount is in any language, and where there is no label. */
export function markSums(units: Unit[]) {
  const lone = units.filter((unit) => unit.kind === 'field' && amountsIn(unit).length === 1);
  for (const [index, net] of lone.entries()) {
    const [tax, total] = lone.slice(index + 1, index + 3);
    if (!tax || !total || lastOf(tax) === 0 || Math.abs(lastOf(net) + lastOf(tax) - lastOf(total)) > CENT) continue;
    if (amountRole(tax.text) !== 'tax' || amountRole(net.text) === 'tax') continue;
    net.sumRole = 'subtotal';
    total.sumRole = 'total';
  }
  for (const table of new Set(units.flatMap((unit) => unit.table ?? []))) {
    const { rows } = table;
    const steps = rows.filter((row, index) => movesBalance(row, rows[index - 1]) || movesBalance(row, rows[index + 1]));
    table.hasBalance = steps.length > 1 && steps.length * 2 > rows.length;
  }
}

function movesBalance(row: Unit, neighbour: Unit | undefined): boolean {
  const amount = amountsIn(row).at(-2)?.value;
  if (!amount || !neighbour) return false;
  return Math.abs(Math.abs(lastOf(row) - lastOf(neighbour)) - amount) < CENT;
}

const amountsIn = ({ tokens }: Unit) =>
  tokens.filter((token): token is AmountToken => token.kind === 'amount' && !token.percent);

function lastOf(unit: Unit): number {
  const amount = amountsIn(unit).at(-1);
  return amount ? amount.value * (amount.negative ? -1 : 1) : Number.NaN;
}

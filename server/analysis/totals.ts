import type { Row } from '../documents/csv.ts';
import { filled } from '../documents/tables.ts';
import { roughValue } from './numbers.ts';

export const TOTAL_WORDS = '(?:grand |sub-? ?)?totals?|sum|(?:zwischen|gesamt)?summe|gesamt|totaal|totale|sous-total';
export const TOTAL_INITIALS = 'GSTZgstz';
const TOTAL = new RegExp(`^\\s*(?:${TOTAL_WORDS})\\b|\\b(?:sub)?totals?:?\\s*$`, 'i');
const LAST_ROWS = 5;

export const saysTotal = ({ cells }: Row) => cells.some((cell) => cell.length < 60 && TOTAL.test(cell));

export const labelsIn = ({ cells }: Row) =>
  cells.filter((cell) => cell.trim() && roughValue(cell.trim()) === undefined).length;

/**
 * A vendor can be called Total, so the word alone is not enough: the row must also add up the rows above it, or be
 * nothing but that word and numbers where other rows say more. A last row of bare numbers must do both.
 */
export function totalsAmong(rows: Row[]): Set<Row> {
  const totals = new Set<Row>();
  const between = (from: number, to: number) => rows.slice(from, to).filter((row) => !totals.has(row));
  let groupStart = 0;
  for (const [index, row] of rows.entries()) {
    const isLabelled = saysTotal(row);
    if (index === 0 || !(isLabelled || index === rows.length - 1)) continue;
    const usual = Math.min(...between(0, Math.min(index, 20)).map(filled));
    const isSparse = filled(row) < usual && labelsIn(row) === (isLabelled ? 1 : 0);
    const isNearEnd = index >= rows.length - LAST_ROWS;
    const isSum = () => addsUp(row, between(groupStart, index)) || (isNearEnd && addsUp(row, between(0, index)));
    const isFormula = row.cells.some((cell) => /^=(SUM|SUBTOTAL)\(/i.test(cell));
    if (isLabelled ? isSparse || isFormula || isSum() : isSparse && isSum()) totals.add(row);
    // Starting afresh at every candidate keeps the work in proportion to the rows.
    if (totals.has(row) || !isNearEnd) groupStart = index + 1;
  }
  return totals;
}

/** One amount with decimals that adds up is enough. Small whole numbers do so by chance, so all of them must. */
function addsUp(total: Row, rows: Row[]): boolean {
  const stated = total.cells.flatMap((cell, column) => {
    const value = roughValue(cell.trim());
    return value ? { column, value, hasDecimals: /[.,]\d/.test(cell) } : [];
  });
  const matches = ({ column, value }: (typeof stated)[number]) => {
    const sum = rows.reduce((all, { cells }) => all + (roughValue(cells[column]?.trim() ?? '') ?? 0), 0);
    return Math.abs(sum - value) < 0.005 + Math.abs(value) * 1e-10;
  };
  if (rows.length < 2 || stated.length === 0) return false;
  return stated.some((cell) => cell.hasDecimals && matches(cell)) || stated.every(matches);
}

import type { Unit } from '../layout/units.ts';
import type { Token } from '../text/tokens.ts';
import { isDecisive } from '../text/words.ts';
import { type Binding, bindFigures } from './binding.ts';
import type { Fault } from './fault.ts';
import { missingFaults, otherIdFault, otherNameFault } from './names.ts';
import { alternativeFault, negationFault } from './negation.ts';
import { isRecordRow, type Scope } from './scope.ts';
import type { Statement } from './statement.ts';
import { featuresOf, supportOf } from './support.ts';
import { type Wording, wordingOf } from './wording.ts';

const SAYS_PAID = /\b(?<!be )(?:paid|settled|remitted|cleared)\b|\bpayment\b.* (?:made|recorded|posted|sent|booked)\b/i;
const SHOWS_PAYMENT =
  /(?<!be )\b(?:paid|settled|remitted|cleared)\b|payment|receipt|deposit|withdraw|debit|\b(?:ach|bacs|sepa|eft|wire|transfer|che(?:ck|que)\w*|card|bank|cash)\b|money (?:in|out)/i;

/** How one record bears on one claim. */
export interface Assessment {
  scope: Scope;
  faults: Fault[];
  bindings: Binding[];
  wording: Wording;
  /** How much of the claim the record has, right or wrong. It picks the record to report. */
  fit: number;
  /** The log-odds that the wording is supported, given no faults. */
  support: number;
  features: Record<string, number>;
}

export function assess(statement: Statement, scope: Scope): Assessment {
  const bindings = bindFigures(statement, scope);
  const wording = wordingOf(statement, scope, bindings);
  const faults = [
    ...bindings.map(({ fault }) => fault),
    ...missingFaults(statement, scope, wording),
    otherIdFault(statement, bindings),
    otherNameFault(statement, scope, wording),
    negationFault(statement, scope, wording),
    alternativeFault(statement, scope, wording),
    decisiveFault(wording),
    paymentFault(statement, scope, bindings),
  ].filter((fault) => fault !== undefined);
  const features = featuresOf(statement, scope, wording, bindings);
  return { scope, faults, bindings, wording, fit: fitOf(statement, wording), support: supportOf(features), features };
}

/** The units to quote, the most telling first. */
export function unitsShown({ faults, bindings, wording }: Assessment): Unit[] {
  const otherwise = faults.flatMap(({ unit }) => unit ?? []);
  const figures = bindings.flatMap(({ found }) => found?.unit ?? []);
  const [closest, ...others] = wording.passages.map(({ unit }) => unit);
  const first = closest && (figures.length === 0 || figures.includes(closest)) ? [closest] : [];
  return [...new Set([...otherwise, ...first, ...figures, ...(closest ? [closest] : []), ...others])];
}

function fitOf({ weights, subject }: Statement, { passages, absent, holders }: Wording): number {
  const sum = (tokens: Token[]) => tokens.reduce((total, token) => total + (weights.get(token) ?? 0), 0);
  const present = sum([...weights.keys()]) - sum(absent) + subject.filter((token) => holders.get(token)?.size).length;
  return present + 0.3 * sum(passages.slice(0, 2).flatMap(({ adds }) => adds));
}

function decisiveFault({ absent }: Wording): Fault | undefined {
  const word = absent.find((token) => token.kind === 'word' && isDecisive(token.word));
  return word && { kind: 'doubtful', about: 'wording', reason: `the source does not say “${word.text}”` };
}

/** A bill that asks for payment, or its entry in a ledger, does not show that it was paid. */
function paymentFault({ text }: Statement, scope: Scope, bindings: Binding[]): Fault | undefined {
  if (!SAYS_PAID.test(text)) return undefined;
  const { row, layout } = scope;
  const columns = bindings.flatMap(({ found }) => (found ? [...found.label.keys()] : []));
  const shown =
    row && isRecordRow(row)
      ? SHOWS_PAYMENT.test(`${row.text} ${columns.join(' ')} ${layout.path.replaceAll('_', ' ')}`) ||
        /\bbalance\b|\bpaid\b/i.test(row.table?.header?.text ?? '')
      : scope.units.some((unit) =>
          /(?<!to be )\b(?:paid|pays|settled|remitted|cleared)\b|payment (?:received|made)|shall pay|receipt/i.test(
            unit.text,
          ),
        );
  return shown ? undefined : { kind: 'doubtful', about: 'wording', reason: 'the source does not show a payment' };
}

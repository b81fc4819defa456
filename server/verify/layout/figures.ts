import { mainCurrency } from '../text/amounts.ts';
import { type FigureToken, isContent, isFigure, type Token } from '../text/tokens.ts';
import { amountRole, dateRole, dateRolesIn, type Role } from './roles.ts';
import { unitPriceIn } from './tables.ts';
import { columnOf, type Unit } from './units.ts';

/** An amount or a date, with what its surroundings say that it is. */
export interface Figure {
  token: FigureToken;
  unit: Unit;
  role?: Role;
  currency?: string;
  percent: boolean;
  /** `day` in `30 days`. */
  measure?: string;
  /** The keys of the words that describe it, weighted by how closely. */
  label: Map<string, number>;
}

/** Words that far from a figure describe it half as well as its neighbours. */
const HALF_WEIGHT_DISTANCE = 8;
const OTHER_CLAUSE = 0.45;
const HEADING = 0.6;
const MEASURE =
  /^\)?[ -]?(?:(?:business|working|calendar|consecutive|full) )?(minute|hour|day|week|month|year|kg|km|mile|lb|ton|tonne|feet|foot|metre|meter|litre|liter|gallon)s?\b/i;
const CURRENCY_CELL = /^\s*(?:[A-Z]{3}|[$€£¥₹])\s*$/;

export function figureOf(token: FigureToken, unit: Unit, defaultCurrency?: string): Figure {
  const column = columnOf(unit, token);
  const figure: Figure = {
    token,
    unit,
    percent: false,
    role: roleOf(token, unit, column?.text),
    label: labelOf(token, unit),
  };
  for (const name of unit.table?.header?.tokens ?? []) {
    if (column && name.start >= column.start && name.end <= column.end && isContent(name))
      figure.label.set(name.key, 1);
  }
  if (token.kind === 'date') return figure;
  const currencyCells = (unit.cells ?? []).filter((cell) => CURRENCY_CELL.test(cell.text));
  const nearestCell = currencyCells.sort(
    (a, b) => Math.abs(a.start - token.start) - Math.abs(b.start - token.start),
  )[0];
  const inline = unit.kind === 'sentence' || column ? '' : unit.text;
  figure.percent = token.percent || /%|percent|pct/i.test(column?.text ?? '');
  figure.measure = MEASURE.exec(unit.text.slice(token.end, token.end + 24))?.[1]?.toLowerCase();
  figure.currency =
    token.currency ?? mainCurrency(column?.text ?? '') ?? mainCurrency(nearestCell?.text ?? inline) ?? defaultCurrency;
  return figure;
}

function roleOf(token: FigureToken, unit: Unit, column: string | undefined): Role | undefined {
  const peers = unit.tokens.filter((other) => isFigure(other) && arePeers(other, token));
  const position = peers.indexOf(token);
  const previous = peers[position - 1];
  const before = unit.text.slice(previous?.end ?? 0, token.start);
  const next = unit.tokens.find((other) => other.start >= token.end && isFigure(other));
  // In `Net 100 Total 120`, what follows a figure is the next one's label.
  const after =
    unit.kind !== 'sentence' && next && !/^\s*[,(]/.test(unit.text.slice(token.end))
      ? ''
      : unit.text.slice(token.end, token.end + 40);
  const isRow = unit.kind === 'row' && !unit.text.includes('":');
  const looseHeader = unit.table?.header?.cells ? undefined : unit.table?.header?.text;

  if (token.kind === 'date') {
    if (isRow && column !== undefined)
      return /^\W*date\W*$/i.test(column) && unit.table?.rows.length !== 1 ? undefined : dateRole(column);
    const stacked = dateRolesIn(looseHeader ?? '');
    if (isRow && stacked.length === peers.length) return stacked[position];
    if (isRow && peers.length === 2 && stacked.at(-1) === 'due date') return position === 1 ? 'due date' : 'issue date';
    return unit.tokens.length === 1 && token.day ? 'issue date' : dateRole(before, after);
  }
  if (token.percent || token.form !== 'number') return undefined;
  if (!isRow) return roleInClause(before, after, unit, token, column);
  if (token === unitPriceIn(unit.tokens)) return 'unit price';
  const isLast = peers.length > 1 && position === peers.length - 1;
  const role = amountRole(column ?? (isLast ? (looseHeader?.split(' ').at(-1) ?? '') : ''));
  // The `Total` column of an invoice's items holds no invoice's total.
  if (unit.table?.itemised && (role === 'total' || role === 'subtotal')) return undefined;
  return role === 'unit price' && peers.length === 1 ? undefined : role;
}

function roleInClause(
  before: string,
  after: string,
  unit: Unit,
  token: FigureToken,
  column?: string,
): Role | undefined {
  if (unit.kind !== 'sentence') {
    const role = amountRole(before, after) ?? amountRole(unit.cells?.[0]?.text ?? '');
    return role === 'total' ? (amountRole(column ?? '') ?? role) : role;
  }
  const clauses = before.split(/;|,? (?:and|but|while|whereas|plus|of which) /);
  const role = amountRole(clauses.at(-1) ?? '', after);
  const isCount = token.kind === 'amount' && !token.currency && token.step >= 1 && token.value < 100;
  return isCount ? undefined : role;
}

/** Figures that could take each other's label. A count or a rate between a label and its amount does not. */
function arePeers(other: FigureToken, token: FigureToken): boolean {
  if (other === token) return true;
  if (other.kind === 'date' || token.kind === 'date') return other.kind === token.kind;
  return !other.percent && (other.currency !== undefined || other.step < 1);
}

function labelOf(token: FigureToken, unit: Unit): Map<string, number> {
  const label = new Map<string, number>();
  const add = (other: Token, weight: number) => {
    if (other !== token && isContent(other) && weight > (label.get(other.key) ?? 0)) label.set(other.key, weight);
  };
  const position = unit.tokens.indexOf(token);
  const previous = unit.tokens.findLastIndex((other, index) => index < position && other.kind !== 'word');
  for (const [index, other] of unit.tokens.entries()) {
    if (unit.kind === 'row') add(other, 1);
    else if (unit.kind !== 'sentence') add(other, index < position && (index > previous || previous < 0) ? 1 : HEADING);
    else {
      const nearness = HALF_WEIGHT_DISTANCE / (HALF_WEIGHT_DISTANCE + Math.abs(index - position) - 1);
      add(other, nearness * (other.clause === token.clause ? 1 : OTHER_CLAUSE));
    }
  }
  for (const other of unit.heading?.tokens ?? []) add(other, HEADING);
  return label;
}

import { oneLine } from '../../lib/format.ts';
import type { Row } from '../documents/csv.ts';
import type { Table } from '../documents/tables.ts';
import type { Options } from './job.ts';
import { roughValue } from './numbers.ts';

export const TOTAL_WORDS = '(?:grand |sub-? ?)?totals?|sum|(?:zwischen|gesamt)?summe|gesamt|totaal|totale|sous-total';
const TOTAL = new RegExp(`^\\s*(?:${TOTAL_WORDS})\\b|\\b(?:sub)?totals?:?\\s*$`, 'i');
const NAMED_LEFT_OUT = 5;

export interface TidyTable {
  names: string[];
  header: Row;
  rows: Row[];
  notes: string[];
}

/** A table's column names and its rows of data, without the totals, footers and repeated headers among them. */
export function tidy(found: Table, options: Options): TidyTable {
  const { header, rows: all, preamble } = withHeaderAsStated(found, options);
  const names = columnNames(header, all);
  const isTotal = totalsAmong(all);
  const isNote = (row: Row) =>
    names.length > 2 && filled(row) === 1 && /\p{L}/u.test(row.cells.find((it) => it.trim()) ?? '');
  const lastData = all.findLastIndex((row) => !isNote(row));
  const isHeader = ({ cells }: Row) => header.line > 0 && header.cells.every((cell, index) => cell === cells[index]);
  const isFooter = (row: Row, index: number) =>
    index > lastData && lastData >= 0 && /\S[\s:]+\S/.test(row.cells.join(''));

  const rows: Row[] = [];
  const leftOut = [...preamble];
  for (const [index, row] of all.entries()) {
    (isTotal.has(row) || isFooter(row, index) || isHeader(row) ? leftOut : rows).push(row);
  }
  const named = leftOut
    .slice(0, NAMED_LEFT_OUT)
    .map(({ line, cells }) => `line ${line} "${oneLine(cells.join(' '), 60)}"`);
  if (leftOut.length > NAMED_LEFT_OUT) named.push(`${leftOut.length - NAMED_LEFT_OUT} more`);
  const notes = named.length > 0 ? [`left out as titles, totals or notes: ${named.join(', ')}`] : [];
  return { names, header, rows, notes };
}

const filled = ({ cells }: Row) => cells.reduce((count, cell) => count + (cell.trim() ? 1 : 0), 0);

function withHeaderAsStated(found: Table, { skip, header }: Options): Table {
  if (skip === undefined && header === undefined) return found;
  const all = [...found.preamble, ...(found.header.line > 0 ? [found.header] : []), ...found.rows];
  const rows = skip === undefined ? all.slice(found.preamble.length) : all.filter(({ line }) => line > Number(skip));
  const [first, ...rest] = rows;
  if (!first || /^(false|0)$/.test(header ?? '')) return { preamble: [], header: { line: 0, cells: [] }, rows };
  return { preamble: [], header: first, rows: rest };
}

function columnNames(header: Row, rows: Row[]): string[] {
  const widthOf = ({ cells }: Row) => cells.findLastIndex((cell) => cell.trim() !== '') + 1;
  const width = rows.reduce((widest, row) => Math.max(widest, widthOf(row)), widthOf(header));
  const taken = new Set<string>();
  return Array.from({ length: width }, (_, index) => {
    const written = header.cells[index]?.replace(/\s+/g, ' ').trim() || `column${index}`;
    let name = written;
    for (let copy = 1; taken.has(name.toLowerCase()); copy++) name = `${written}_${copy}`;
    taken.add(name.toLowerCase());
    return name;
  });
}

/**
 * A vendor can be called Total, so the word alone is not enough: the row must also add up the rows above it, or be
 * nothing but its label and numbers where other rows say more. A last row with no label must do both.
 */
function totalsAmong(rows: Row[]): Set<Row> {
  const totals = new Set<Row>();
  const labelsIn = (row: Row) => row.cells.filter((cell) => cell.trim() && roughValue(cell.trim()) === undefined);
  let groupStart = 0;
  for (const [index, row] of rows.entries()) {
    const isLast = index === rows.length - 1;
    const isLabelled = row.cells.some((cell) => cell.length < 60 && TOTAL.test(cell));
    if (index === 0 || !(isLabelled || isLast) || labelsIn(row).length !== (isLabelled ? 1 : 0)) continue;
    const usual = Math.min(
      ...rows
        .slice(0, Math.min(index, 20))
        .filter((it) => !totals.has(it))
        .map(filled),
    );
    const isSparse = filled(row) < usual;
    const sums = (from: number) =>
      addsUp(
        row,
        rows.slice(from, index).filter((it) => !totals.has(it)),
      );
    const isNearEnd = index >= rows.length - 5;
    const isSum = () => (index - groupStart <= 100_000 && sums(groupStart)) || (isNearEnd && sums(0));
    if (isLabelled ? isSparse || isSum() : isSparse && index > 1 && isSum()) totals.add(row);
    if (totals.has(row) || !isNearEnd) groupStart = index + 1;
  }
  return totals;
}

function addsUp(total: Row, rows: Row[]): boolean {
  return total.cells.some((cell, column) => {
    const stated = roughValue(cell.trim());
    if (!stated) return false;
    const sum = rows.reduce((all, { cells }) => all + (roughValue(cells[column]?.trim() ?? '') ?? 0), 0);
    return Math.abs(sum - stated) < 0.005 + Math.abs(stated) * 1e-10;
  });
}

import { parseCsv, type Row } from './csv.ts';
import type { Document } from './document.ts';
import { splitCells } from './places.ts';

export interface Table {
  sheet?: string;
  /** Titles and notes above the header. */
  preamble: Row[];
  /** Has no cells, and line 0, when the table starts straight with data. */
  header: Row;
  rows: Row[];
}

const HEADER_SEARCH_ROWS = 50;

/** A CSV file's one table, or a workbook's table for each sheet that holds anything. Other kinds have none. */
export function tablesOf({ kind, lines, sections }: Document): Table[] {
  if (kind === 'csv') return [tableFrom(parseCsv(lines))];
  if (kind !== 'xlsx') return [];
  const sheets = new Map<string | undefined, Row[]>();
  sections.forEach(({ sheet, line: start }, index) => {
    const rows = sheets.get(sheet) ?? [];
    sheets.set(sheet, rows);
    const end = sections[index + 1]?.line ?? lines.length + 1;
    for (let line = start; line < end; line++) {
      const text = lines[line - 1];
      if (text) rows.push({ line, cells: splitCells(text) });
    }
  });
  return [...sheets].filter(([, rows]) => rows.length > 0).map(([sheet, rows]) => ({ sheet, ...tableFrom(rows) }));
}

/** The header is the first row about as wide as the rows usually are; titles above it are narrower. */
export function tableFrom(rows: Row[]): Table {
  const top = rows.slice(0, HEADER_SEARCH_ROWS);
  const widths = top.map((row) => filled(row).length);
  const several = widths.filter((width) => width > 1).sort((a, b) => a - b);
  const usual = several[several.length >> 1] ?? 1;
  const isWide = (row: Row) => filled(row).length >= Math.max(Math.min(usual, 2), usual * 0.7);
  const firstWide = Math.max(0, top.findIndex(isWide));
  // A wide note such as `Period, March, Printed, 2026-04-01` may still stand above the header.
  const named = top.findIndex((row, index) => index < firstWide + 4 && isWide(row) && isAllNames(row, top[index + 1]));
  const index =
    named >= 0 && !top.slice(firstWide, named).some((row) => filled(row).length >= usual) ? named : firstWide;
  const header = rows[index];
  if (!header || isData(header))
    return { preamble: rows.slice(0, index), header: { line: 0, cells: [] }, rows: rows.slice(index) };
  return { preamble: rows.slice(0, index), header, rows: rows.slice(index + 1) };
}

const filled = (row: Row) => row.cells.filter((cell) => cell.trim() !== '');

/** An amount or a date. A bare year or small whole number may well name a column. */
const isValue = (cell: string) => /^[^\p{L}]*\d[.,/-]\d[^\p{L}]*$/u.test(cell) && !/^\d{4}[-/]\d\d$/.test(cell.trim());

const isAllNames = (row: Row, next?: Row) => next !== undefined && filled(row).every((cell) => /\p{L}|#/u.test(cell));

/** Dates can head columns, as in a forecast, but amounts with decimals do not. */
const isData = (row: Row) =>
  filled(row).some((cell) => isValue(cell) && /^\D*[\d,.' ]*[.,]\d\d\D*$/.test(cell) && !/\.\d+\./.test(cell));

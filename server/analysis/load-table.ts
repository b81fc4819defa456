import { extname } from 'node:path';
import { delimiterOf, parseCsv } from '../documents/csv.ts';
import { readDocument } from '../documents/document.ts';
import { splitLines } from '../documents/encoding.ts';
import { placeOf } from '../documents/places.ts';
import { type Table, tableFrom, tablesOf } from '../documents/tables.ts';
import { inferColumns } from './columns.ts';
import type { Options, Source } from './job.ts';
import { isNamed, type Loading, noteOn, notesOn, type Relation, selectList } from './relation.ts';
import { literal } from './sql.ts';
import { notesOnRows, tidy } from './tidy.ts';

export const statedDelimiter = ({ delim }: Options) => delim?.replace('\\t', '\t');

/** Reads every row of a CSV file, a sheet or a helper's table, and types the columns by all of them. */
export async function loadTable(source: Source, { connection, outline, table }: Loading): Promise<Relation> {
  const { options } = source;
  const { found, delimiter, notes } = await findTable(source);
  const tidied = tidy(found, options);
  const { names, header, rows } = tidied;
  if (names.length === 0) throw new Error('it holds no rows');
  // An unquoted `1,234.50` spills into the next column, and shifts the rest of its row.
  const spilled =
    delimiter && header.line > 0 && rows.find(({ cells }) => cells.slice(header.cells.length).join('').trim());
  if (spilled) {
    const counts = `${spilled.cells.length} cells but the header (line ${header.line}) has ${header.cells.length}`;
    throw new Error(
      `line ${spilled.line} has ${counts}; a value may hold an unquoted "${delimiter}", or the header needs skip=N`,
    );
  }

  const columns = inferColumns({ names, rows, options, pointByDefault: delimiter !== ';', partial: false });
  const ambiguous = columns.find((column) => column.ambiguous && isNamed(outline, column.name));
  if (ambiguous) {
    const reader = delimiter ? 'read_csv' : 'read_xlsx';
    throw new Error(`${noteOn(ambiguous)}, as in ${reader}(${literal(source.name)}, …)`);
  }

  await connection.run(`CREATE TABLE ${table} (${names.map((_, index) => `c${index} VARCHAR`)})`);
  const appender = await connection.createAppender(table);
  for (const { cells } of rows) {
    for (let index = 0; index < names.length; index++) appender.appendVarchar(cells[index]?.trim() ?? '');
    appender.endRow();
  }
  appender.closeSync();
  const select = `SELECT ${selectList(columns)} FROM ${table}`;
  return { select, notes: [...notes, ...notesOnRows(tidied), ...notesOn(columns, outline)] };
}

async function findTable(source: Source): Promise<{ found: Table; delimiter?: string; notes: string[] }> {
  const document = 'path' in source ? await readDocument(source.path) : undefined;
  if (document?.kind !== 'xlsx') {
    const lines = document?.lines ?? splitLines('csv' in source ? source.csv : '');
    const isTabbed = extname(source.name).toLowerCase() === '.tsv' && lines[0]?.includes('\t');
    const delimiter = statedDelimiter(source.options) ?? (isTabbed ? '\t' : delimiterOf(lines));
    return { found: tableFrom(parseCsv(lines, { delimiter })), delimiter, notes: [] };
  }
  const tables = tablesOf(document);
  const wanted = source.options.sheet?.toLowerCase();
  const found = tables.find(({ sheet }) => wanted === undefined || sheet?.toLowerCase() === wanted);
  const sheets = tables.map(({ sheet }) => sheet).join(', ');
  if (!found)
    throw new Error(
      sheets ? `it has no sheet "${source.options.sheet}" with rows, only ${sheets}` : 'it holds no rows',
    );
  // People know a sheet's rows by their own numbers.
  for (const row of [...found.preamble, found.header, ...found.rows]) row.line &&= placeOf(document, row.line).row ?? 0;
  const others = `only sheet ${found.sheet} was read, of ${sheets}; name another as '${source.name}#SHEET'`;
  return { found, notes: wanted === undefined && tables.length > 1 ? [others] : [] };
}

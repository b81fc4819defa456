import { open } from 'node:fs/promises';
import { delimiterOf, parseCsv } from '../documents/csv.ts';
import { decodeText, type Encoding, encodingOf, splitLines } from '../documents/encoding.ts';
import { tableFrom } from '../documents/tables.ts';
import { inferColumns, SURPRISE } from './columns.ts';
import type { Options } from './job.ts';
import { statedDelimiter } from './load-table.ts';
import { isNamed, type Loading, notesOn, type Relation, selectList } from './relation.ts';
import { exactPath, literal } from './sql.ts';
import { TOTAL_WORDS, tidy } from './tidy.ts';

const SAMPLE_BYTES = 48 * 1024;
/** DuckDB refuses the bytes in which Windows-1252 differs from Latin-1, so none is misread. */
const ENCODINGS: Partial<Record<Encoding, string>> = {
  'utf-8': 'utf-8',
  'utf-16le': 'utf-16',
  'windows-1252': 'latin-1',
};

/**
 * Has DuckDB scan a large file itself, with the layout and types that its two ends show. Every value that the query
 * uses is still checked: one that does not fit raises `SURPRISE`, and the query starts again with `loadTable`.
 * Gives nothing if the sample already shows that it would.
 */
export async function loadLargeCsv(
  path: string,
  options: Options,
  { outline }: Loading,
): Promise<Relation | undefined> {
  const { head, tail } = await readEnds(path);
  const encoding = encodingOf(head, { cut: true });
  if (!encoding || !ENCODINGS[encoding]) return undefined;
  const headLines = splitLines(decodeText(head, encoding)).slice(0, -1);
  const delimiter = statedDelimiter(options) ?? delimiterOf(headLines);
  const lines = [...headLines, ...splitLines(decodeText(tail, encoding)).slice(1)];
  const found = tableFrom(parseCsv(lines, { delimiter, cut: true }));
  const { names, header, rows, notes } = tidy(found, options);
  const width = header.cells.length;
  if (header.line === 0 || rows.length < found.rows.length || names.length > width) return undefined;
  const columns = inferColumns({ names, rows, options, pointByDefault: delimiter !== ';', partial: true });
  if (columns.some((column) => column.note && isNamed(outline, column.name))) return undefined;

  // A blank row, a total or a repeated header shows in any column that data always fills; one is enough to watch.
  const watched = names.findIndex((_, index) => rows.every(({ cells }) => cells[index]?.trim()));
  if (watched < 0) return undefined;
  const cells = header.cells.map((_, index) => `c${index}`);
  const isLabel = `c${watched} = ${literal(header.cells[watched] ?? '')} OR regexp_matches(c${watched}, ${literal(`^(?i:${TOTAL_WORDS})\\b`)})`;
  const hasBlankRows = lines.some((line) => line.startsWith(delimiter) && line.replaceAll(delimiter, '') === '');
  const blank = hasBlankRows ? `WHEN coalesce(${cells}) IS NULL THEN false` : '';
  const filter = `CASE ${blank} WHEN c${watched} IS NULL OR ${isLabel} THEN error('${SURPRISE}') ELSE true END`;
  const settings = [
    literal(exactPath(path)),
    `columns={${cells.map((cell) => `${cell}: 'VARCHAR'`)}}`,
    `delim=${literal(delimiter)}, quote='"', escape='"', encoding='${ENCODINGS[encoding]}'`,
    `skip=${header.line - 1}, header=true, auto_detect=false`,
  ];
  const select = `SELECT ${selectList(columns)} FROM read_csv(${settings}) WHERE ${filter}`;
  return { select, notes: [...notes, ...notesOn(columns, outline)], sampled: true };
}

async function readEnds(path: string) {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const from = async (position: number) =>
      (await file.read(Buffer.alloc(SAMPLE_BYTES), 0, SAMPLE_BYTES, position)).buffer;
    return { head: await from(0), tail: await from(size - SAMPLE_BYTES) };
  } finally {
    await file.close();
  }
}

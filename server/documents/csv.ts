import { parse } from 'csv-parse/sync';
import { messageOf } from '../../lib/errors.ts';
import { Unreadable } from './unreadable.ts';

export interface Row {
  /** The line on which the row starts, from 1. */
  line: number;
  cells: string[];
}

const DELIMITERS = ['\t', ';', '|', ','];
const SAMPLE_LINES = 200;

export const isBlank = (cells: string[]) => cells.every((cell) => cell.trim() === '');

/** Excel's way of naming the delimiter, on a first line of its own. */
const declaredDelimiter = (lines: string[]) => lines[0]?.match(/^"?sep=(.)"?$/i)?.[1];

/** The delimiter that splits the most lines into the same number of fields. A tie goes against the comma. */
export function delimiterOf(lines: string[]): string {
  const sample = lines
    .slice(0, SAMPLE_LINES)
    .join('\n')
    .replace(/"[^"]*"/g, '')
    .split('\n');
  let best = { delimiter: ',', agreeing: 0 };
  for (const delimiter of DELIMITERS) {
    const linesByWidth = new Map<number, number>();
    for (const line of sample) {
      const width = line.split(delimiter).length;
      if (width > 1) linesByWidth.set(width, (linesByWidth.get(width) ?? 0) + 1);
    }
    const agreeing = Math.max(0, ...linesByWidth.values());
    if (agreeing > best.agreeing) best = { delimiter, agreeing };
  }
  return declaredDelimiter(lines) ?? best.delimiter;
}

/** The rows that hold anything. `cut`: the lines are only the file's start, and may end inside a quoted cell. */
export function parseCsv(lines: string[], { delimiter = delimiterOf(lines), cut = false } = {}): Row[] {
  const rows: Row[] = [];
  const firstLine = declaredDelimiter(lines) ? 2 : 1;
  let line = firstLine;
  try {
    parse(lines.slice(firstLine - 1).join('\n'), {
      delimiter,
      record_delimiter: '\n',
      relax_column_count: true,
      relax_quotes: true,
      skip_records_with_error: cut,
      on_record: (cells: string[]) => {
        if (!isBlank(cells)) rows.push({ line, cells });
        line += cells.reduce((count, cell) => count + (cell.includes('\n') ? cell.split('\n').length - 1 : 0), 1);
        return null;
      },
    });
  } catch (error) {
    throw new Unreadable(`the row at line ${line} is not valid CSV (${messageOf(error).split(':')[0]})`);
  }
  return rows;
}

import { CELL_SEPARATOR, withSuperscript } from '../places.ts';

/** Text at a place on the page. `y` is its baseline and grows downwards; distances below are in font sizes. */
export interface Piece {
  text: string;
  left: number;
  right: number;
  y: number;
  size: number;
  direction: number;
}

/** The widest row so far. A table can go on to the next page without its header. */
export interface OpenTable {
  columns: Piece[];
}

const SAME_LINE = 0.5;
const WORD_GAP = 0.12;
const CELL_GAP = 1.2;
const RAISED = 0.2;
const PROSE_LINES = 4;
const PROSE_WORDS = 4.5;

/**
 * A page's lines. A table row is one line however the file orders its cells, because lines are gathered by their
 * height on the page. That would interleave columns of prose, so a page that has them keeps the file's own order.
 */
export function layOut(pieces: Piece[], table: OpenTable): string[] {
  const directions = [...new Set(pieces.map((piece) => piece.direction))];
  return directions
    .map((direction) => runsOf(pieces.filter((piece) => piece.direction === direction)))
    .sort((a, b) => b.length - a.length)
    .flatMap((runs) => withEmptyCells(hasProseColumns(runs) ? inFileOrder(runs) : byHeight(runs), table))
    .map((cells) => cells.join(CELL_SEPARATOR));
}

/** Under a row with more cells, each cell keeps its column: on a statement, only that tells a debit from a credit. */
function withEmptyCells(lines: Piece[][], table: OpenTable): string[][] {
  let columns: Piece[] = [];
  return lines.map((line) => {
    const texts = line.map((run) => run.text.trim());
    if (line.length < 2) return texts;
    const places = placesUnder(columns, line) ?? (line.length > 2 ? placesUnder(table.columns, line) : undefined);
    if (!places) {
      columns = line;
      if (line.length >= table.columns.length) table.columns = line;
      return texts;
    }
    return Array.from({ length: (places.at(-1) ?? 0) + 1 }, (_, column) => texts[places.indexOf(column)] ?? '');
  });
}

function placesUnder(columns: Piece[], line: Piece[]): number[] | undefined {
  if (line.length >= columns.length) return undefined;
  const places = line.map((run) => columnOf(run, columns));
  return places.every((place, index) => place > (places[index - 1] ?? -1)) ? places : undefined;
}

/** The one column that a run stands under, or -1. */
function columnOf(run: Piece, columns: Piece[]): number {
  const overlaps = (column: Piece) => run.left < column.right && column.left < run.right;
  const first = columns.findIndex(overlaps);
  return first === columns.findLastIndex(overlaps) ? first : -1;
}

const onSameLine = (a: Piece, b: Piece) => Math.abs(a.y - b.y) <= SAME_LINE * Math.max(a.size, b.size);

/** Joins neighbouring pieces into runs: a cell, or one line of one column. */
function runsOf(pieces: Piece[]): Piece[] {
  const runs: Piece[] = [];
  for (const piece of pieces) {
    const run = runs.at(-1);
    const gap = run && onSameLine(run, piece) ? (piece.left - run.right) / piece.size : Number.NaN;
    if (run && gap > -SAME_LINE && gap < CELL_GAP) {
      const isRaised = run.y - piece.y > RAISED * run.size;
      const touching = isRaised ? withSuperscript(run.text, piece.text) : run.text + piece.text;
      run.text = gap > WORD_GAP ? `${run.text.trimEnd()} ${piece.text.trimStart()}` : touching;
      run.right = piece.right;
      if (piece.size > run.size) Object.assign(run, { y: piece.y, size: piece.size });
    } else runs.push({ ...piece });
  }
  return runs;
}

function inFileOrder(runs: Piece[]): Piece[][] {
  return group(runs, (line, run) => line.every((other) => onSameLine(other, run) && other.left < run.left));
}

function byHeight(runs: Piece[]): Piece[][] {
  const near = (first: Piece, run: Piece) => run.y - first.y <= SAME_LINE * Math.min(first.size, run.size);
  return group(
    runs.toSorted((a, b) => a.y - b.y),
    ([first], run) => first !== undefined && near(first, run),
  ).map((line) => runsOf(withoutOverprint(line.sort((a, b) => a.left - b.left))));
}

/** Some programs make bold text by printing it twice. */
const withoutOverprint = (line: Piece[]) =>
  line.filter((run, index) => run.text !== line[index - 1]?.text || run.left - (line[index - 1]?.left ?? 0) > 1);

function hasProseColumns(runs: Piece[]): boolean {
  const follows = (above: Piece, run: Piece) =>
    run.y > above.y && run.y - above.y < 2.5 * run.size && Math.abs(run.left - above.left) < 3 * run.size;
  const columns = group(runs, (block, run) => follows(block.at(-1) ?? run, run))
    .filter((block) => block.length >= PROSE_LINES && wordsIn(block) / block.length >= PROSE_WORDS)
    .map((block) => ({
      left: block.reduce((left, run) => Math.min(left, run.left), Infinity),
      right: block.reduce((right, run) => Math.max(right, run.right), -Infinity),
      top: block[0]?.y ?? 0,
      bottom: block.at(-1)?.y ?? 0,
    }));
  return columns.some((a) => columns.some((b) => a.right <= b.left && a.top < b.bottom && b.top < a.bottom));
}

const wordsIn = (runs: Piece[]) => runs.reduce((count, run) => count + run.text.trim().split(' ').length, 0);

function group(runs: Piece[], belongs: (current: Piece[], run: Piece) => boolean): Piece[][] {
  const groups: Piece[][] = [];
  for (const run of runs) {
    const current = groups.at(-1);
    if (current && belongs(current, run)) current.push(run);
    else groups.push([run]);
  }
  return groups;
}

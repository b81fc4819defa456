import type { DuckDBConnection } from '@duckdb/node-api';
import type { Column } from './columns.ts';
import type { Outline } from './job.ts';
import { identifier } from './sql.ts';

/** A source, ready to be queried. */
export interface Relation {
  select: string;
  notes: string[];
  /** Typed from a sample, so the query may yet meet a surprise. */
  sampled?: boolean;
}

export interface Loading {
  connection: DuckDBConnection;
  outline: Outline;
  /** Unique to this source within the query. */
  table: string;
}

export const isNamed = ({ columns }: Outline, name: string) => columns.includes(name.toLowerCase());

/** Reads text columns `c0`, `c1`, … as `columns`. */
export const selectList = (columns: Column[]) =>
  columns.map(({ name, convert }, index) => `${convert(`c${index}`)} AS ${identifier(name)}`).join(', ');

export const notesOn = (columns: Column[], outline: Outline) =>
  columns.filter((it) => it.note && (outline.hasStar || isNamed(outline, it.name))).map(noteOn);

export const noteOn = ({ name, note }: Column) => `column ${identifier(name)} ${note}`;

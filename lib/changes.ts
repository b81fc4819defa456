import { plural } from './format.ts';

export interface FileChange {
  /** Relative to the folder, or absolute for a file outside it. An empty directory ends in a slash. */
  path: string;
  status: 'added' | 'modified' | 'deleted';
  added: number;
  removed: number;
}

export interface FileDiff extends FileChange {
  patch: string;
}

export interface LeftAlone {
  path: string;
  reason: string;
}

/** What an undo or a redo did, or would do. */
export interface Restoration {
  turns: number[];
  files: { path: string; action: 'restore' | 'recreate' | 'remove' }[];
  /** Changed by someone else since. */
  conflicts: LeftAlone[];
  /** Not in the checkpoint. */
  unrestorable: LeftAlone[];
}

/** The first of a list of changes, and how many more there are. */
export interface Listed<Change extends FileChange = FileChange> {
  changes: Change[];
  unlisted?: number;
}

export type UndoEvent =
  | ({ type: 'diff'; title: string } & Listed<FileDiff>)
  /** `path` is set when only that was undone. `summary` counts everything; the lists may be cut short. */
  | ({ type: 'restored'; direction: 'undo' | 'redo'; path?: string | undefined; summary: string } & Restoration);

/** An event lists no more files than this. */
export const MOST_LISTED = 500;

export function listed<Change extends FileChange>(changes: Change[]): Listed<Change> {
  const unlisted = changes.length - MOST_LISTED;
  return unlisted > 0 ? { changes: changes.slice(0, MOST_LISTED), unlisted } : { changes };
}

export const withoutPatch = ({ patch: _, ...change }: FileDiff): FileChange => change;

export const changeLine = ({ path, status, added, removed }: FileChange): string =>
  `${status.padEnd(8)} ${path}  +${added} −${removed}`;

export function describeChanges(changes: FileChange[], unlisted = 0): string {
  const [only] = changes;
  return only && changes.length === 1 ? only.path : plural(changes.length + unlisted, 'file');
}

/** Accepting a delegate's result is undone like a turn. It is numbered between two of them. */
export const turnOfAccept = (lastTurn: number, acceptsSoFar: number): number =>
  Number((lastTurn + (acceptsSoFar + 1) / 10_000).toFixed(4));

export function describeTurns(turns: number[]): string {
  const [first = 0] = turns;
  if (turns.length > 1) return `${turns.length} turns`;
  return Number.isInteger(first) ? `turn ${first}` : "a delegate's accepted changes";
}

/** Why one of a delegate's files cannot be merged with the user's. */
export interface MergeConflict {
  path: string;
  reason: string;
  /** The first few places where both changed the same lines: the user's text, and the delegate's. */
  clashes?: { line: number; ours: string; theirs: string }[];
}

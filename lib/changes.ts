import * as z from 'zod/mini';

export const fileChange = z.object({
  /** Relative to the folder, or absolute for a file outside it. An empty directory ends in a slash. */
  path: z.string(),
  status: z.enum(['added', 'modified', 'deleted']),
  added: z.number(),
  removed: z.number(),
});
export type FileChange = z.infer<typeof fileChange>;

export const fileDiff = z.extend(fileChange, { patch: z.string() });
export type FileDiff = z.infer<typeof fileDiff>;

export const leftAlone = z.object({ path: z.string(), reason: z.string() });
export type LeftAlone = z.infer<typeof leftAlone>;

/** What an undo or a redo did, or would do. */
export const restoration = z.object({
  turns: z.array(z.number()),
  files: z.array(z.object({ path: z.string(), action: z.enum(['restore', 'recreate', 'remove']) })),
  /** Changed by someone else since. */
  conflicts: z.array(leftAlone),
  /** Not in the checkpoint. */
  unrestorable: z.array(leftAlone),
});
export type Restoration = z.infer<typeof restoration>;

/** A failure whose message is written for the person or model that caused it. */
export class UserError extends Error {}

/** A command or flag that was used wrongly. The CLI exits 2. */
export class UsageError extends UserError {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The `code` of a system or SQLite error. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

import { existsSync } from 'node:fs';
import { UserError } from '../../lib/errors.ts';
import { isInside } from '../paths.ts';
import { realPath } from '../safety/real-path.ts';
import { listFiles, scopeOf } from './scope.ts';
import { splitGlob } from './split-glob.ts';

/**
 * The real paths that a pattern names, in order. Nobody has approved this listing, so it stays in the folder.
 * Ignored files count only when there are no others, as with a folder of invoices kept out of git.
 */
export async function expandGlob(root: string, pattern: string, signal: AbortSignal): Promise<string[]> {
  const { base, glob } = splitGlob(pattern);
  const start = realPath(root, base);
  if (!isInside(root, start)) throw new UserError(`${pattern} is outside the folder; name such files one by one.`);
  if (!existsSync(start)) return [];
  const paths = await listFiles(scopeOf({ root, start, glob }), signal);
  return (paths.length > 0 ? paths : await listFiles(scopeOf({ root, start, glob, withIgnored: true }), signal)).sort();
}

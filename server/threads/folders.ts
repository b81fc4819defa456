import { statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { rememberFolder } from '../../db/threads.ts';
import { codeOf, UserError } from '../../lib/errors.ts';
import type { Core } from '../core.ts';
import { realFolder } from './manage.ts';

const MAX_CHILDREN = 2000;

const typedFolder = (path: string) => realFolder(path.replace(/^~(?=\/|$)/, homedir));

/** Puts a folder first among the recent ones, and gives its real path. */
export function openFolder({ db }: Core, path: string): string {
  const folder = typedFolder(path);
  rememberFolder(db, folder);
  return folder;
}

/** A folder's real path and the names of its sub-folders, hidden ones last. */
export async function browseFolder(typed: string): Promise<{ path: string; children: string[] }> {
  const path = typedFolder(typed);
  const entries = await readdir(path, { withFileTypes: true }).catch((error) => {
    throw new UserError(`${path} cannot be listed (${codeOf(error)}).`);
  });
  const names = entries
    .filter((entry) => entry.isDirectory() || (entry.isSymbolicLink() && leadsToFolder(join(path, entry.name))))
    .map(({ name }) => name);
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  names.sort((a, b) => Number(a.startsWith('.')) - Number(b.startsWith('.')) || compare(a, b));
  return { path, children: names.slice(0, MAX_CHILDREN) };
}

function leadsToFolder(link: string): boolean {
  try {
    return statSync(link).isDirectory();
  } catch {
    return false;
  }
}

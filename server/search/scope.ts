import { statSync } from 'node:fs';
import { basename } from 'node:path';
import picomatch from 'picomatch';
import { UserError } from '../../lib/errors.ts';
import { assertRegular, causeOf } from '../documents/unreadable.ts';
import { isCredentialStore, storesInside } from '../safety/secrets.ts';
import { ripgrep } from './ripgrep.ts';

/** The files below a folder that a glob takes in, or one file. */
export interface Scope {
  start: string;
  isFile: boolean;
  /** Has ripgrep walk at least these files. */
  args: string[];
  includes(path: string): boolean;
}

export interface ScopeOptions {
  /** The agent's working root. */
  root: string;
  /** A real path. */
  start: string;
  /** Relative to `start`. With no slash, it matches a name at any depth. */
  glob?: string | undefined;
  withIgnored?: boolean;
}

export function scopeOf({ root, start, glob, withIgnored }: ScopeOptions): Scope {
  if (!isDirectory(start)) return { start, isFile: true, args: [], includes: () => true };
  // ripgrep's --glob would bring ignored files back; a file type does not, and the rest is matched here.
  const name = glob?.match(/^(?:[^!(){}]*\/)?([\w*?.{},-]+)$/)?.[1];
  const args = [
    ...['--hidden', '--no-require-git', '--glob=!.git'],
    ...(withIgnored ? ['--no-ignore'] : []),
    ...(name && !/\*\*|\.\./.test(name) ? [`--type-add=wanted:${name}`, '--type=wanted'] : []),
  ];
  const matches = glob ? picomatch(glob, { dot: true }) : () => true;
  const prefixLength = start.endsWith('/') ? start.length : start.length + 1;
  const tested = glob?.includes('/') ? (path: string) => path.slice(prefixLength) : basename;
  const mayHoldStore = storesInside(start).length > 0 || start === '/' || start.startsWith('/proc');
  const includes = (path: string) => matches(tested(path)) && !(mayHoldStore && isCredentialStore(path, root));
  return { start, isFile: false, args, includes };
}

function isDirectory(path: string): boolean {
  try {
    const stats = statSync(path);
    if (!stats.isDirectory()) assertRegular(stats);
    return stats.isDirectory();
  } catch (error) {
    throw new UserError(`Cannot search ${path}: ${causeOf(error)}.`);
  }
}

/** Absolute paths, in no order. Links are not followed, so each is real. `only` are arguments that narrow the walk. */
export async function listFiles(scope: Scope, signal: AbortSignal, only: string[] = []): Promise<string[]> {
  const paths: string[] = [];
  await ripgrep({
    args: [
      '--files',
      '--null',
      ...(only.length > 0 ? withoutTypes(scope.args) : scope.args),
      ...only,
      '--',
      scope.start,
    ],
    separator: 0,
    signal,
    onRecords(records) {
      for (const path of records.toString().split('\0')) if (scope.includes(path)) paths.push(path);
      return true;
    },
  });
  return paths;
}

const withoutTypes = (args: string[]) => args.filter((arg) => !arg.startsWith('--type'));

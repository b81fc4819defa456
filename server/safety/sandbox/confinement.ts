import { dirname } from 'node:path';
import { isInside } from '../../paths.ts';
import type { Launch } from '../commands/spawn.ts';

/** What a sandbox must enforce. Every path is real and exists. */
export interface Confinement {
  /** Writable. */
  root: string;
  /** The user's folder. When `root` is a copy of it, this stays readable, because the copy borrows its Git history. */
  folder?: string;
  /** Below `root`. */
  readOnly: string[];
  /** Neither readable nor writable: the credential stores. */
  hidden: string[];
  /** Readable, although inside something hidden. */
  handouts: string[];
  /** Private to the folder, writable, and kept from one command to the next. */
  scratch: { temporary: string; cache: string };
  network: boolean;
}

export interface Sandbox {
  name: string;
  /** How to get it working. */
  remedy: string;
  program(): string | undefined;
  /** Where a command finds its scratch directories. */
  scratchInside(confinement: Confinement): Confinement['scratch'];
  wrap(launch: Launch, confinement: Confinement): Pick<Launch, 'args' | 'env'>;
}

/** The directories between the root and what is guarded in it, outermost first. Renaming one would shed the guard. */
export function pinnedDirectories({ root, readOnly, hidden }: Confinement): string[] {
  const pinned = new Set<string>();
  for (const path of [...readOnly, ...hidden]) {
    for (let parent = dirname(path); parent !== root && isInside(root, parent); parent = dirname(parent)) {
      pinned.add(parent);
    }
  }
  return [...pinned].sort();
}

import { execFile } from 'node:child_process';
import { existsSync, lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '../../../lib/errors.ts';
import { isInside } from '../../paths.ts';
import type { Run } from '../../threads/run.ts';
import { findProgram, type Launch } from '../commands/spawn.ts';
import { commandEnvironment } from '../environment.ts';
import { CONFIG_FILE } from '../permission-table.ts';
import { hasNetwork } from '../rules.ts';
import { credentialStores, handoutFolder } from '../secrets.ts';
import { bubblewrap } from './bubblewrap.ts';
import type { Confinement } from './confinement.ts';
import { scratchEnvironment, scratchFor } from './scratch.ts';
import { seatbelt } from './seatbelt.ts';

const sandbox = process.platform === 'darwin' ? seatbelt : bubblewrap;

export const sandboxName = sandbox.name;

/** Credentials that are kept in the environment, and the addresses of agents that hold others. */
const CREDENTIAL_VARIABLE = /TOKEN$|SECRET|^AWS_ACCESS_KEY_ID$|^SSH_AUTH_SOCK$|^DOCKER_HOST$|^DBUS_|^GPG_AGENT/i;

let probed: Promise<string | undefined> | undefined;

/** Why commands cannot be sandboxed here and what to do about it, or `undefined` when they can. Found by trying one. */
export function sandboxProblem(): Promise<string | undefined> {
  probed ??= probe().then((cause) => {
    if (!cause) return undefined;
    // The user may mend it while Rookery runs.
    probed = undefined;
    return `There is no working sandbox, so Auto Review asks before every command: ${cause}. ${sandbox.remedy}`;
  });
  return probed;
}

async function probe(): Promise<string | undefined> {
  if (!sandbox.program()) return `${sandbox.name} is not installed`;
  const trial = { program: findProgram('true') ?? 'true', args: [], env: commandEnvironment() };
  const { program, args, env } = wrap(trial, confinementOf(scratchFor('').temporary, [], false));
  return new Promise((resolve) => {
    execFile(program, args, { env, timeout: 20_000 }, (error, _stdout, stderr) => {
      resolve(error ? `${sandbox.name} failed (${stderr.trim() || error.code || error.signal})` : undefined);
    });
  });
}

/** `unheld` is what the checkpoint cannot hold, when the caller knows that already. */
export async function confine(launch: Launch, run: Pick<Run, 'folder' | 'workspace'>, unheld?: string[]) {
  const readOnly = unheld ?? (await run.workspace.coverage()).unheld;
  return wrap(launch, { ...confinementOf(run.workspace.root, readOnly, hasNetwork(run.folder)), folder: run.folder });
}

function confinementOf(root: string, unheld: string[], network: boolean): Confinement {
  const scratch = scratchFor(root);
  const hidden = outermost(credentialStores().filter(existsSync));
  const guarded = [...unheld, join(root, '.git'), join(root, CONFIG_FILE)].filter((path) => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    const isShown = !hidden.some((store) => isInside(root, store) && isInside(store, path));
    return isInside(root, path) && isShown && (stats?.isFile() || stats?.isDirectory());
  });
  const handouts = [handoutFolder()].filter(existsSync);
  return { root, readOnly: outermost(guarded), hidden, handouts, scratch, network };
}

function outermost(paths: string[]): string[] {
  const all = new Set(paths);
  const isCovered = (path: string): boolean => path !== '/' && (all.has(dirname(path)) || isCovered(dirname(path)));
  return [...all].filter((path) => !isCovered(path));
}

function wrap(launch: Launch, confinement: Confinement): Launch {
  const program = sandbox.program();
  if (!program) throw new UserError(`${sandbox.name} is not installed. ${sandbox.remedy}`);
  const env = {
    ...Object.fromEntries(Object.entries(launch.env).filter(([name]) => !CREDENTIAL_VARIABLE.test(name))),
    ...scratchEnvironment(sandbox.scratchInside(confinement), confinement.network),
  };
  return { program, ...sandbox.wrap({ ...launch, env }, confinement) };
}

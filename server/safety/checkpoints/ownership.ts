// Whoever scans first, in whichever process, gives each change to the turn that had a claim on it.
import type { Claim } from '../../../db/checkpoints.ts';
import { CLOCK_TICK_MS } from './disk.ts';
import { type Change, Scan } from './scan.ts';
import { type Place, Store } from './store.ts';
import { gapKindOf } from './versions.ts';

/** How often a claim is renewed. This bounds what is taken for a turn's own work after its process is killed. */
export const HEARTBEAT_MS = 50;

type Term = Claim & { until: number };

/** Records each change for its owner. One that nobody claims is the user's, unless `otherwise` names a turn. */
export function attributeChanges(store: Store, otherwise?: (change: Change) => number | undefined) {
  let claims: Term[] | undefined;
  return (change: Change) => {
    claims ??= store.tables.claimsNewestFirst().map((claim) => ({
      ...claim,
      until: store.isAlive(claim.holder) ? Number.POSITIVE_INFINITY : claim.aliveAt + 2 * HEARTBEAT_MS,
    }));
    const owner = claimOn(change, claims)?.turnId ?? otherwise?.(change);
    if (owner !== undefined) record(store, owner, change);
  };
}

/** What is now at each path, and at each directory that leads to one. */
export const versionsOnDisk = (store: Store, paths: Iterable<string>) =>
  new Scan(store, { onChange: attributeChanges(store) }).paths(paths);

/** A write names its file, so it outranks a command. Among overlapping commands, the one begun last is likeliest. */
function claimOn(change: Change, claims: Term[]): Claim | undefined {
  const { path, at, links, covered } = change;
  const possible = claims.filter((claim) => {
    if (at === undefined) return true;
    if (links > 0 && at < claim.since - CLOCK_TICK_MS) return false;
    return at <= claim.until;
  });
  const write = possible.find((claim) => claim.path === path || claim.path?.startsWith(`${path}/`));
  return write ?? (covered ? possible.find((claim) => claim.path === null) : undefined);
}

function record({ tables }: Store, turnId: number, change: Change) {
  const last = tables.lastChange(turnId, change.path);
  // When someone else saved the file in between, the two changes stay apart, and that save belongs to neither.
  const continues = last !== undefined && last.after === change.before && last.undo === null;
  const before = continues ? last.before : change.before;
  if (continues) tables.removeChange(last.id);
  const rebuiltCache = gapKindOf(before) === 'cache' && gapKindOf(change.after) === 'cache';
  const sameRepository = gapKindOf(before) === 'git' && gapKindOf(change.after) === 'git';
  if (before === change.after || rebuiltCache || sameRepository) return;
  const links = !continues || last.links === change.links ? change.links : Math.min(last.links, change.links, 1);
  tables.addChange(turnId, change.path, before, change.after, links);
}

/** Finishes the records of writes and commands whose process died under them. */
export async function settleCrashes(store: Store) {
  const { tables } = store;
  const orphans = tables.claimsNewestFirst().filter((claim) => !store.isAlive(claim.holder));
  if (orphans.length === 0) return;
  const scan = new Scan(store, { onChange: attributeChanges(store) });
  await scan.paths(orphans.flatMap((claim) => claim.path ?? []));
  if (orphans.some((claim) => claim.path === null)) await scan.tree();
  for (const claim of orphans) {
    tables.removeClaim(claim.id);
    tables.endTurn(claim.turnId, claim.aliveAt + HEARTBEAT_MS);
  }
}

/** Runs `work` alone on a folder's store, once crashed turns are accounted for. */
export async function withStore<T>(place: Place, work: (store: Store) => T | Promise<T>): Promise<T> {
  const store = Store.acquire(place);
  try {
    await store.exclusive(() => settleCrashes(store));
    return await store.exclusive(() => work(store));
  } finally {
    store.release();
  }
}

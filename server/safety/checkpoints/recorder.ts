import { resolve } from 'node:path';
import { type FileChange, withoutPatch } from '../../../lib/changes.ts';
import { shownPath } from '../../paths.ts';
import { type Coverage, coverageOf, isInGit } from './coverage.ts';
import { spellName, statsOf } from './disk.ts';
import { HEARTBEAT_MS, settleCrashes } from './ownership.ts';
import { pruneIfDue } from './prune.ts';
import { type Place, Store } from './store.ts';
import { Tracker } from './tracker.ts';

export interface RecorderOptions extends Place {
  thread: string;
  /** Any number that rises from one turn of the thread to the next. */
  turn: number;
  /** Stops a checkpoint that is under way. What has been changed is always recorded to the end. */
  signal?: AbortSignal;
  /** Called once, before the first command, when the folder is too large to checkpoint. */
  onRefusal?(reason: string): void;
  /** Called once, before the first change, with the other threads that are writing in the folder. */
  onOtherWriters?(threads: string[]): void;
}

interface Recording {
  store: Store;
  turnId: number;
  tracker: Tracker;
}

/** Records what one turn changes, for all of its agents. It costs nothing until it is used. */
export const changeRecorder = (options: RecorderOptions) => new ChangeRecorder(options);

export class ChangeRecorder {
  private recording: Promise<Recording> | undefined;
  private readonly running = new Set<Promise<unknown>>();
  private refusalTold = false;

  constructor(private readonly options: RecorderOptions) {}

  /** Takes the checkpoint now, to learn what it holds before a command is allowed. */
  coverage(): Promise<Coverage> {
    return this.use(({ store, tracker }) =>
      store.exclusive(async () => {
        await settleCrashes(store);
        await tracker.beforeCommand();
        return this.currentCoverage(store, tracker);
      }, this.options.signal),
    );
  }

  /** Runs an action that changes only the file at `realPath`, and perhaps makes the directories above it. */
  async aroundWrite<T>(realPath: string, action: () => T | Promise<T>): Promise<T> {
    const { folder } = this.options;
    const shown = shownPath(folder, resolve(folder, realPath));
    const path = shown.replace(/[^/]+/g, (name) => spellName(Buffer.from(name)));
    if (path === '.' || isInGit(path)) return action();
    const write = () =>
      this.use(async ({ store, turnId, tracker }) => {
        const claim = await store.exclusive(async () => {
          await settleCrashes(store);
          await tracker.look(path);
          return store.tables.addClaim(turnId, path, 0, store.holder);
        });
        return holdClaim(store, claim, action, () => tracker.look(path));
      });
    // The file's other names change with it, and only a look at the whole folder finds them.
    const stats = statsOf(folder, path);
    return stats?.isFile() && stats.nlink > 1 ? this.aroundCommand(write) : write();
  }

  /** Runs an action that may change anything in the folder. */
  aroundCommand<T>(action: (coverage: Coverage) => T | Promise<T>): Promise<T> {
    return this.use(async ({ store, turnId, tracker }) => {
      const { claim, coverage } = await store.exclusive(async () => {
        await settleCrashes(store);
        const since = await tracker.beforeCommand();
        const coverage = this.currentCoverage(store, tracker);
        return {
          coverage,
          claim: coverage.refusal ? undefined : store.tables.addClaim(turnId, null, since, store.holder),
        };
      }, this.options.signal);
      if (claim === undefined) return action(coverage);
      const startedAt = Date.now();
      const run = () => action(coverage);
      return holdClaim(store, claim, run, () => tracker.afterCommand(startedAt));
    });
  }

  /** Ends the turn and gives what it changed. */
  async finish(): Promise<FileChange[]> {
    await Promise.allSettled(this.running);
    const recording = await this.recording?.catch(() => undefined);
    this.recording = undefined;
    if (!recording) return [];
    const { store, turnId, tracker } = recording;
    const { thread, turn } = this.options;
    try {
      await store.exclusive(async () => {
        await tracker.finish();
        store.tables.endTurn(turnId, Date.now());
      });
      return await store.exclusive(async () => {
        await pruneIfDue(store);
        const rows = store.tables.changesOf(thread, turn, turn);
        if (rows.length === 0) return [];
        const { compareSteps } = await import('./diff.ts');
        return (await compareSteps(store, rows, { patchBytes: 0 })).map(withoutPatch);
      });
    } finally {
      tracker.close();
      store.release();
    }
  }

  private use<T>(work: (recording: Recording) => Promise<T>): Promise<T> {
    this.recording ??= this.start();
    const result = this.recording.then(work).finally(() => this.running.delete(result));
    this.running.add(result);
    return result;
  }

  private async start(): Promise<Recording> {
    const { thread, turn, onOtherWriters } = this.options;
    const store = Store.acquire(this.options);
    try {
      return await store.exclusive(async () => {
        await settleCrashes(store);
        const others = store.tables.runningTurns().filter((row) => row.thread !== thread && store.isAlive(row.holder));
        if (others.length > 0) onOtherWriters?.([...new Set(others.map((row) => row.thread))]);
        const turnId = store.tables.startTurn(thread, turn, store.holder);
        return { store, turnId, tracker: new Tracker(store, turnId) };
      });
    } catch (error) {
      store.release();
      throw error;
    }
  }

  private currentCoverage(store: Store, { refusal }: Tracker): Coverage {
    if (!refusal) return coverageOf(store);
    if (!this.refusalTold) this.options.onRefusal?.(refusal);
    this.refusalTold = true;
    return { refusal, unheld: [this.options.folder] };
  }
}

/** Keeps a claim alive while `action` runs, then has `collect` find what changed under it. */
async function holdClaim<T>(store: Store, claim: number, action: () => T | Promise<T>, collect: () => Promise<void>) {
  // A missed beat only makes the record of a crash more cautious.
  const renew = () => store.exclusive(() => store.tables.renewClaim(claim)).catch(() => {});
  const heartbeat = setInterval(renew, HEARTBEAT_MS).unref();
  try {
    return await action();
  } finally {
    clearInterval(heartbeat);
    // If this fails, as on a full disk, the claim stays and is settled like a crash's once there is room.
    await store.exclusive(async () => {
      await collect();
      store.tables.removeClaim(claim);
    });
  }
}

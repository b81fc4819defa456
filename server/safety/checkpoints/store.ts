import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, realpathSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { type CheckpointTables, openCheckpointTables, openLock } from '../../../db/checkpoints.ts';
import { holdPresence, isPresent } from '../../../db/presence.ts';
import { UserError } from '../../../lib/errors.ts';
import { newId } from '../../ids.ts';

export interface Limits {
  entries: number;
  totalBytes: number;
  fileBytes: number;
}

export const LIMITS: Limits = { entries: 200_000, totalBytes: 4e9, fileBytes: 100e6 };

/** A folder, by its real path, and the Rookery home that keeps its checkpoints. */
export interface Place {
  home: string;
  folder: string;
  limits?: Limits;
}

const LOCK_RETRY_MS = 3;
const WORK_SLICE_MS = 15;
const COMMIT_EVERY_BYTES = 4 << 20;

const digest = (data: string | Buffer) => createHash('sha256').update(data).digest().toString('base64url', 0, 18);

export const storesDirectory = (home: string) => join(home, 'checkpoints');
export const storeDirectory = ({ home, folder }: Place) => join(storesDirectory(home), digest(folder));
export const hasStore = (place: Place) => existsSync(storeDirectory(place));

const openStores = new Map<string, Store>();

/** One folder's checkpoints, shared by every thread and process that works there. */
export class Store {
  readonly folder: string;
  readonly home: string;
  readonly limits: Limits;
  private readonly lock;
  private opened: CheckpointTables | undefined;
  private presence: { holder: string; leave(): void } | undefined;
  private users = 0;
  private queue: Promise<unknown> = Promise.resolve();
  private signal: AbortSignal | undefined;
  private sliceStart = 0;
  private uncommittedBytes = 0;

  /** Each call needs a `release`. */
  static acquire(place: Place): Store {
    const directory = storeDirectory(place);
    const store = openStores.get(directory) ?? new Store(place, directory);
    openStores.set(directory, store);
    store.users++;
    // Pruning reads this as the time of last use.
    utimesSync(directory, new Date(), new Date());
    return store;
  }

  private constructor(
    place: Place,
    readonly directory: string,
  ) {
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    this.folder = place.folder;
    this.home = realpathSync(place.home);
    this.limits = place.limits ?? LIMITS;
    this.lock = openLock(join(directory, 'lock'));
  }

  release() {
    if (--this.users > 0) return;
    openStores.delete(this.directory);
    this.presence?.leave();
    this.opened?.close();
    this.lock.close();
  }

  /** Names this process in turns and claims. */
  get holder(): string {
    if (!this.presence) {
      const holder = `alive-${newId()}`;
      this.presence = { holder, leave: holdPresence(join(this.directory, holder)) };
    }
    return this.presence.holder;
  }

  isAlive(holder: string | null): boolean {
    if (holder === null) return false;
    if (holder === this.presence?.holder || isPresent(join(this.directory, holder))) return true;
    rmSync(join(this.directory, holder), { force: true });
    return false;
  }

  /** First reached inside `exclusive`, so that two processes never create the tables at once. */
  get tables(): CheckpointTables {
    this.opened ??= openCheckpointTables(join(this.directory, 'store.db'));
    return this.opened;
  }

  /** Runs `work` while no other thread or process uses the store, and commits what it wrote. `signal` ends it early. */
  exclusive<T>(work: () => T | Promise<T>, signal?: AbortSignal): Promise<T> {
    const result = this.queue.then(async () => {
      while (!this.lock.tryTake()) await setTimeout(LOCK_RETRY_MS, undefined, { signal });
      try {
        this.signal = signal;
        this.sliceStart = performance.now();
        this.tables.begin();
        const value = await work();
        this.tables.commit();
        return value;
      } finally {
        this.opened?.rollBack();
        this.lock.release();
      }
    });
    this.queue = result.catch(() => {});
    return result;
  }

  /** File work is synchronous, which is several times faster, so long jobs must `pause` whenever this is true. */
  get needsPause(): boolean {
    return this.uncommittedBytes > COMMIT_EVERY_BYTES || performance.now() - this.sliceStart > WORK_SLICE_MS;
  }

  async pause() {
    if (this.uncommittedBytes > COMMIT_EVERY_BYTES) this.commitSoFar();
    await setImmediate();
    this.signal?.throwIfAborted();
    this.sliceStart = performance.now();
  }

  commitSoFar() {
    this.tables.commit();
    this.tables.begin();
    this.uncommittedBytes = 0;
  }

  putChunk(data: Buffer): string {
    const hash = digest(data);
    if (this.tables.addChunk(hash, data)) this.uncommittedBytes += data.length;
    return hash;
  }

  chunk(hash: string): Buffer {
    const data = this.tables.chunk(hash);
    if (!data) throw new UserError('its content is missing from the checkpoint store');
    return data;
  }
}

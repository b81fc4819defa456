import { and, eq } from 'drizzle-orm';
import type { Db } from './open.ts';
import { leases } from './schema.ts';

export type Lease = typeof leases.$inferSelect;

const of = (thread: string, lane: string) => and(eq(leases.thread, thread), eq(leases.lane, lane));

export const allLeases = (db: Db): Lease[] => db.select().from(leases).all();

export const findLease = (db: Db, thread: string, lane: string): Lease | undefined =>
  db.select().from(leases).where(of(thread, lane)).get();

/** False if it is taken. */
export const insertLease = (db: Db, lease: Lease): boolean =>
  db.insert(leases).values(lease).onConflictDoNothing().run().changes > 0;

export const removeLease = (db: Db, { thread, lane, holder }: Lease) =>
  db
    .delete(leases)
    .where(and(of(thread, lane), eq(leases.holder, holder)))
    .run();

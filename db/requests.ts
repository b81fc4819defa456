import { eq, lt } from 'drizzle-orm';
import type { Db } from './open.ts';
import { requests } from './schema.ts';

const KEEP_MS = 7 * 24 * 3600 * 1000;

export const findRequest = (db: Db, id: string) => db.select().from(requests).where(eq(requests.id, id)).get();

export function beginRequest(db: Db, id: string) {
  const at = Date.now();
  db.delete(requests)
    .where(lt(requests.at, at - KEEP_MS))
    .run();
  db.insert(requests).values({ id, at }).run();
}

export function finishRequest(db: Db, id: string, response: string) {
  db.update(requests).set({ response }).where(eq(requests.id, id)).run();
}

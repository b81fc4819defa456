import { sql } from 'drizzle-orm';
import { type Db, prepared } from './open.ts';

const insert = prepared((db) => db.$client.prepare('INSERT INTO said (rowid, text) VALUES (?, ?)'));

export const indexSaid = (db: Db, eventId: number, text: string) => insert(db).run(BigInt(eventId), text);

/** The newest messages that hold every word of `query`, each word possibly unfinished. */
export function searchSaid(db: Db, query: string) {
  const words = query.match(/[\p{L}\p{N}]+/gu)?.slice(0, 20);
  if (!words) return [];
  const match = words.map((word) => `"${word}"*`).join(' ');
  return db.all<{ thread: string; seq: number; excerpt: string }>(sql`
    SELECT thread, seq, snippet(said, 0, '', '', '…', 16) AS excerpt
    FROM said JOIN events ON events.id = said.rowid
    WHERE said MATCH ${match} ORDER BY said.rowid DESC LIMIT 50`);
}

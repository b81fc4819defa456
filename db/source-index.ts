// A folder's full-text index for `/verify`. It has a database of its own, and can always be rebuilt from the files.
import Database from 'better-sqlite3';

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS files (
    path TEXT PRIMARY KEY, stamp TEXT NOT NULL, hash TEXT, unread TEXT,
    firstPart INTEGER NOT NULL, parts INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS parts (id INTEGER PRIMARY KEY, path TEXT NOT NULL, size INTEGER NOT NULL);
  CREATE TABLE IF NOT EXISTS contents (id INTEGER PRIMARY KEY, outline TEXT NOT NULL, text TEXT NOT NULL);
  CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(
    text, content = '', contentless_delete = 1, tokenize = 'porter unicode61 remove_diacritics 2');
  INSERT INTO words (words, rank) VALUES ('hashsize', 16777216);
`;

export interface IndexedFile {
  /** Relative to the folder. */
  path: string;
  /** While it is the same, the file has not changed. Empty when that cannot be told. */
  stamp: string;
  /** Of its text; null when it has none. */
  hash: string | null;
  /** Why it, or some of it, could not be read. */
  unread: string | null;
  /** Its parts have consecutive ids. */
  firstPart: number;
  parts: number;
}

type FileRow = [string, string, string | null, string | null, number, number];

export interface StoredPart {
  text: string;
  outline: string;
}

export type SourceIndex = ReturnType<typeof openSourceIndex>;

/** Only one process at a time may use it, so a write-ahead log would only write each page twice. */
export function openSourceIndex(file: string) {
  const db = new Database(file);
  db.pragma('locking_mode = EXCLUSIVE');
  db.pragma('synchronous = NORMAL');
  if (db.pragma('user_version', { simple: true }) === 0) db.exec(`BEGIN; ${SCHEMA} PRAGMA user_version = 1; COMMIT`);

  const allFiles = db
    .prepare<[], string>('SELECT json_group_array(json_array(path, stamp, hash, unread, firstPart, parts)) FROM files')
    .pluck();
  const saveFile = db.prepare(
    'INSERT OR REPLACE INTO files VALUES (:path, :stamp, :hash, :unread, :firstPart, :parts)',
  );
  const removeFile = db.prepare('DELETE FROM files WHERE path = ?');
  const lastPart = db.prepare<[], number>('SELECT coalesce(max(id), 0) FROM parts').pluck();
  const addPart = db.prepare('INSERT INTO parts VALUES (?, ?, ?)');
  const addContent = db.prepare('INSERT INTO contents VALUES (?, ?, ?)');
  const addWords = db.prepare('INSERT INTO words (rowid, text) VALUES (?, ?)');
  const removePart = ['parts', 'contents', 'words'].map((table) => db.prepare(`DELETE FROM ${table} WHERE rowid = ?`));
  const matching = db
    .prepare<[string], string>('SELECT json_group_array(rowid) FROM words WHERE words MATCH ?')
    .pluck();
  const partSize = db.prepare<[number], number>('SELECT size FROM parts WHERE id = ?').pluck();
  const part = db.prepare<[number], StoredPart & { path: string }>(
    'SELECT path, text, outline FROM parts JOIN contents USING (id) WHERE id = ?',
  );

  return {
    close: () => db.close(),
    begin: () => db.exec('BEGIN'),
    commit: () => db.exec('COMMIT'),

    // One string crosses from SQLite much faster than thousands of rows.
    files: (): IndexedFile[] =>
      (JSON.parse(allFiles.get() ?? '[]') as FileRow[]).map(([path, stamp, hash, unread, firstPart, parts]) => ({
        path,
        stamp,
        hash,
        unread,
        firstPart,
        parts,
      })),
    saveFile: (indexed: IndexedFile) => saveFile.run(indexed),
    removeFile({ path, firstPart, parts }: IndexedFile) {
      for (let id = firstPart; id < firstPart + parts; id++) for (const remove of removePart) remove.run(BigInt(id));
      removeFile.run(path);
    },

    lastPart: () => lastPart.get() ?? 0,
    /** `searchable` is what a search sees of it. */
    addPart(id: number, path: string, { text, outline }: StoredPart, searchable: string) {
      addPart.run(id, path, text.length);
      addContent.run(id, outline, text);
      addWords.run(BigInt(id), searchable);
    },
    part: (id: number) => part.get(id) as StoredPart & { path: string },
    partSize: (id: number) => partSize.get(id) ?? 0,

    /** The ids of the parts that hold a phrase. */
    holding: (phrase: string): number[] => JSON.parse(matching.get(quoted(phrase)) ?? '[]'),
    /** The ids of the parts that hold, within `distance` words of each other, all the phrases of any one group. */
    holdingTogether(groups: string[][], distance: number): number[] {
      const query = groups.map((phrases) => `NEAR(${phrases.map(quoted).join(' ')}, ${distance})`).join(' OR ');
      return JSON.parse(matching.get(query) ?? '[]');
    },
  };
}

const quoted = (phrase: string) => `"${phrase.replaceAll('"', '""')}"`;

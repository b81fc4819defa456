import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { decodeText } from '../documents/encoding.ts';
import { isCredentialStore, isEnvFile } from '../safety/secrets.ts';

const MAX_BYTES = 1_000_000;

export interface MarkdownFile {
  /** Real. */
  path: string;
  fields: Record<string, string>;
  body: string;
}

/**
 * A file that goes to the model unasked, or `undefined` if there is none to read. A cloned repository can make it a
 * link to anything, so it must really be Markdown, and outside every credential store.
 */
export function readFolderMarkdown(path: string, root: string): MarkdownFile | undefined {
  if (!existsSync(path)) return undefined;
  const real = realpathSync.native(path);
  return /\.md$/i.test(real) && !isEnvFile(real) && !isCredentialStore(real, root) ? readMarkdown(real) : undefined;
}

/** For the files that the user keeps in Rookery's home. */
export function readMarkdown(path: string): MarkdownFile | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return undefined;
  try {
    if (stats.size > MAX_BYTES) throw new Error('it is larger than 1 MB');
    return { path, ...splitFrontMatter(decodeText(readFileSync(path))) };
  } catch (error) {
    return { path, fields: {}, body: `[This file could not be read: ${(error as Error).message}]` };
  }
}

/**
 * Only top-level text fields are wanted. A YAML parser would refuse the many skills whose description holds an
 * unquoted colon, which other agents accept.
 */
export function splitFrontMatter(text: string): Omit<MarkdownFile, 'path'> {
  const source = text.replace(/\r\n?/g, '\n').trim();
  const [whole = '', front = ''] = /^--- *\n(.*?)\n--- *(?:\n|$)/s.exec(source) ?? [];
  const fields = front.split(/\n(?=\S)/).flatMap((entry) => {
    const [, name, value = ''] = /^([\w-]+) *:(.*)$/s.exec(entry) ?? [];
    const folded = value.replace(/^ *[|>][+-]? *\n/, '').replace(/\s+/g, ' ');
    return name ? [[name.toLowerCase(), unquote(folded.trim())]] : [];
  });
  return { fields: Object.fromEntries(fields), body: source.slice(whole.length).trim() };
}

function unquote(value: string): string {
  if (/^".*"$/.test(value)) return value.slice(1, -1).replace(/\\(["\\])/g, '$1');
  return /^'.*'$/.test(value) ? value.slice(1, -1).replaceAll("''", "'") : value;
}

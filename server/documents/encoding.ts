import { isUtf8 } from 'node:buffer';
import { BINARY, Unreadable } from './unreadable.ts';

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252';

const SNIFF_BYTES = 8192;

/** The encoding of a file's bytes, or undefined when they are not text. `cut`: they are only its start. */
export function encodingOf(bytes: Buffer, { cut = false } = {}): Encoding | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  if (bytes.subarray(0, SNIFF_BYTES).includes(0)) return undefined;
  const whole = cut
    ? bytes.subarray(
        0,
        bytes.findLastIndex((byte) => (byte & 0xc0) !== 0x80),
      )
    : bytes;
  return isUtf8(whole) ? 'utf-8' : 'windows-1252';
}

/** Text without its byte order mark. */
export async function decodeText(bytes: Buffer, encoding = encodingOf(bytes)): Promise<string> {
  if (!encoding) throw new Unreadable(BINARY);
  if (encoding === 'utf-8')
    return bytes.toString('utf8', bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0);
  // Node 20's own TextDecoder reads Windows-1252 as Latin-1, which loses the euro sign and curly quotes.
  const { decode } = await import('iconv-lite');
  return decode(bytes, encoding);
}

/** Lines as `read` numbers them. A lone CR ends a line only in a file that has no LF. */
export function splitLines(text: string): string[] {
  const lines = text.split(text.includes('\r') ? (text.includes('\n') ? /\r?\n/ : '\r') : '\n');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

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

/** Text without its byte order mark, or a last character that was cut in half. */
export function decodeText(bytes: Buffer, encoding = encodingOf(bytes)): string {
  if (!encoding) throw new Unreadable(BINARY);
  // Unless it streams, Node 20 reads Windows-1252 as Latin-1, which loses the euro sign and curly quotes.
  return new TextDecoder(encoding).decode(bytes, { stream: true });
}

/** Lines as `read` numbers them. A lone CR ends a line only in a file that has no LF. */
export function splitLines(text: string): string[] {
  const lines = text.split(text.includes('\r') ? (text.includes('\n') ? /\r?\n/ : '\r') : '\n');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

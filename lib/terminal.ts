// Terminals as the page and the server both know them. Keys and output travel as binary frames.

export const SCROLLBACK_LINES = 5000;

/** The page reports its progress at least this often, in bytes of output drawn. */
export const ACK_BYTES = 32 * 1024;

export interface Size {
  cols: number;
  rows: number;
}

export interface TerminalInfo {
  id: number;
  title: string;
  /** A `command` is the user's `!command`; a `job` is the agent's. */
  kind: 'shell' | 'command' | 'job';
  running: boolean;
}

export type TerminalMessage =
  /** To every tab, when a folder's terminals change. `show` is one that has just been opened from the chat. */
  | { type: 'terminals'; folder: string; terminals: TerminalInfo[]; show?: number }
  /** Replaces the screen and scrollback with how they were after `offset` bytes of output. */
  | { type: 'terminal.screen'; id: number; size: Size; offset: number; text: string }
  | { type: 'terminal.size'; id: number; size: Size };

/** `data` is output one way and keys the other. An `ack` says how many bytes of output the page has drawn. */
export type Frame = { kind: 'data'; id: number; bytes: Uint8Array } | { kind: 'ack'; id: number; offset: number };

const DATA = 0;
const ACK = 1;
const HEADER_BYTES = 5;
const OFFSET_BYTES = 8;

export function encodeFrame(frame: Frame): Uint8Array<ArrayBuffer> {
  const encoded = new Uint8Array(HEADER_BYTES + (frame.kind === 'data' ? frame.bytes.length : OFFSET_BYTES));
  const view = new DataView(encoded.buffer);
  view.setUint8(0, frame.kind === 'data' ? DATA : ACK);
  view.setUint32(1, frame.id);
  if (frame.kind === 'data') encoded.set(frame.bytes, HEADER_BYTES);
  else view.setFloat64(HEADER_BYTES, frame.offset);
  return encoded;
}

export function decodeFrame(encoded: Uint8Array): Frame | undefined {
  if (encoded.length < HEADER_BYTES) return;
  const view = new DataView(encoded.buffer, encoded.byteOffset, encoded.length);
  const id = view.getUint32(1);
  if (encoded[0] === DATA) return { kind: 'data', id, bytes: encoded.subarray(HEADER_BYTES) };
  if (encoded[0] !== ACK || encoded.length !== HEADER_BYTES + OFFSET_BYTES) return;
  const offset = view.getFloat64(HEADER_BYTES);
  return Number.isSafeInteger(offset) ? { kind: 'ack', id, offset } : undefined;
}

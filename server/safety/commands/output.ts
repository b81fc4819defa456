import { randomUUID } from 'node:crypto';
import { closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';
import { messageOf } from '../../../lib/errors.ts';
import { pruneOldEntries } from '../prune.ts';
import { StreamRedactor } from '../redact.ts';
import { handoutFolder } from '../secrets.ts';

/** Errors and totals come last, so the end gets the larger share. */
const HEAD = 8_000;
const TAIL = 16_000;
const MAX_KEPT = 100_000_000;
const KEEP_DAYS = 7;
/** A command that ends sooner is never shown live, and a flood is shown only at this pace. */
const LIVE_EVERY_MS = 40;

/** Gathers a command's output in bounded memory. A long one is trimmed in the middle, and kept whole in a file. */
export class Output {
  private readonly decoder = new StringDecoder();
  private readonly redactor = new StreamRedactor();
  private head = '';
  private tail = '';
  private length = 0;
  private kept: { path: string; file: number } | undefined;
  private notKept: string | undefined;
  private unshown = '';
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly show?: (delta: string) => void) {}

  push(bytes: Buffer) {
    const text = this.redactor.push(this.decoder.write(bytes));
    this.add(text);
    if (!this.show) return;
    this.unshown = (this.unshown + text).slice(-TAIL);
    this.timer ??= setTimeout(() => {
      this.show?.(readable(this.unshown));
      this.unshown = '';
      this.timer = undefined;
    }, LIVE_EVERY_MS);
  }

  end(): string {
    clearTimeout(this.timer);
    this.add(this.redactor.end() + this.decoder.end());
    if (this.kept) closeSync(this.kept.file);
    if (this.length <= HEAD + TAIL) return readable(this.tail).trimEnd();
    const size = this.length > MAX_KEPT ? `The first ${MAX_KEPT / 1e6} million are` : 'The whole output is';
    const where = this.notKept ? `They could not be kept: ${this.notKept}` : `${size} in ${this.kept?.path}`;
    const note = `[${this.length - HEAD - TAIL} characters left out. ${where}]`;
    return `${readable(this.head)}\n${note}\n${readable(this.tail).trimEnd()}`;
  }

  private add(text: string) {
    const before = this.length;
    this.length += text.length;
    this.tail += text;
    if (this.length <= HEAD + TAIL) return;
    if (before < MAX_KEPT && !this.notKept) this.keep(this.head ? text : this.tail);
    this.head ||= this.tail.slice(0, HEAD);
    this.tail = this.tail.slice(-TAIL);
  }

  private keep(text: string) {
    try {
      this.kept ??= newOutputFile();
      writeFileSync(this.kept.file, text);
    } catch (error) {
      this.notKept = messageOf(error);
    }
  }
}

const readable = (text: string) => (text.includes('\x1b') ? stripVTControlCharacters(text) : text).toWellFormed();

function newOutputFile() {
  const folder = join(handoutFolder(), 'outputs');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  void pruneOldEntries(folder, KEEP_DAYS);
  const path = join(folder, `${randomUUID().slice(0, 13)}.txt`);
  return { path, file: openSync(path, 'wx', 0o600) };
}

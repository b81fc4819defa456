import { readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import type * as z from 'zod/mini';
import { messageOf, UserError } from '../lib/errors.ts';
import { parseWith } from '../lib/parse.ts';

/** A JSON object in Rookery's home that people or other processes may change at any time. */
export class JsonFile<Value> {
  private cached: { stamp: string; value: Value } | undefined;

  constructor(
    readonly path: string,
    private readonly schema: z.ZodMiniType<Value>,
  ) {}

  get(): Value {
    const stats = statSync(this.path, { throwIfNoEntry: false });
    const stamp = stats ? `${stats.ino}:${stats.mtimeMs}:${stats.size}` : '';
    if (this.cached?.stamp !== stamp) this.cached = { stamp, value: parseWith(this.schema, this.read(), this.path) };
    return this.cached.value;
  }

  /** Sets top-level fields, and removes those given as `null`. Only the user can read the file. */
  update(changes: Record<string, unknown>): Value {
    const fields = Object.entries({ ...this.read(), ...changes }).filter(([, value]) => value !== null);
    const stored = Object.fromEntries(fields);
    parseWith(this.schema, stored, 'That setting');
    const draft = `${this.path}.${process.pid}`;
    writeFileSync(draft, `${JSON.stringify(stored, null, 2)}\n`, { mode: 0o600 });
    renameSync(draft, this.path);
    return this.get();
  }

  private read(): object {
    if (!statSync(this.path, { throwIfNoEntry: false })) return {};
    const text = new TextDecoder().decode(readFileSync(this.path));
    try {
      return JSON.parse(text);
    } catch (error) {
      // The parser's message quotes the text around the fault, which could be a key.
      const position = /position \d+/.exec(messageOf(error));
      throw new UserError(
        `${this.path} is not valid JSON${position ? ` at ${position[0]}` : ''}. Mend it or remove it.`,
      );
    }
  }
}

import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { messageOf, UserError } from '../../lib/errors.ts';
import { rookeryHome } from '../paths.ts';

export const fingerprint = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 32);

/** What the user has granted in each folder: one JSON file a folder, in Rookery's home, where no folder can put one. */
export function folderRecord<Value>(name: string, schema: z.ZodMiniType<Value>, empty: Value) {
  const pathOf = (folder: string) => join(rookeryHome(), name, `${fingerprint(folder)}.json`);
  return {
    get(folder: string): Value {
      const path = pathOf(folder);
      if (!existsSync(path)) return empty;
      try {
        return z.parse(schema, JSON.parse(readFileSync(path, 'utf8'))[name]);
      } catch (error) {
        const cause = error instanceof z.core.$ZodError ? z.prettifyError(error) : messageOf(error);
        throw new UserError(`${path} is damaged. Mend or delete it. ${cause}`);
      }
    },
    set(folder: string, value: Value): void {
      const path = pathOf(folder);
      const draft = `${path}.${process.pid}`;
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      writeFileSync(draft, `${JSON.stringify({ folder, [name]: value }, null, 2)}\n`, { mode: 0o600 });
      renameSync(draft, path);
    },
  };
}

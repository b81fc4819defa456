import type * as z from 'zod/mini';
import en from 'zod/v4/locales/en.js';
import { UsageError, UserError } from './errors.ts';

/** Parses outside input, or says what is wrong with `subject` and where. */
export function parseWith<Value>(schema: z.ZodMiniType<Value>, input: unknown, subject: string): Value {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const issues = schema.safeParse(input, { error: en().localeError }).error?.issues ?? [];
  const problems = issues
    .slice(0, 5)
    .map(({ path, message }) => (path.length ? `${path.join('.')}: ${message}` : message));
  throw new UserError(`${subject} is not valid. ${problems.join('; ')}`);
}

/** One of a few words, as people type it: `Auto Review` is `auto-review`. */
export function oneOf<Word extends string>(words: readonly Word[], typed: string, subject: string): Word {
  const word = words.find(
    (candidate) =>
      candidate ===
      typed
        .trim()
        .toLowerCase()
        .replace(/[\s_]+/g, '-'),
  );
  if (!word) throw new UsageError(`${subject} must be one of ${words.join(', ')}, not "${typed}".`);
  return word;
}

import * as z from 'zod/mini';
import { UserError } from '../../lib/errors.ts';
import { plural } from '../../lib/format.ts';
import { defineChangeTool } from './editing/change-tool.ts';
import { replaceText } from './editing/replace.ts';

export const edit = defineChangeTool({
  name: 'edit',
  description: 'Replace exact text in a file. old_string must occur once, unless replace_all. Omit line numbers.',
  input: z.object({
    path: z.string().check(z.minLength(1)),
    old_string: z.string(),
    new_string: z.string(),
    replace_all: z.optional(z.boolean()),
  }),
  change({ old_string, new_string, replace_all = false }, { raw, codec }) {
    if (raw === undefined) throw new UserError('no such file. Use write to create it');
    if (!old_string) throw new UserError('old_string is empty');
    if (old_string === new_string) throw new UserError('old_string and new_string are the same');
    const replacement = { from: codec.spell(old_string), to: codec.spell(new_string), all: replace_all };
    const { text, count } = replaceText(raw, replacement);
    return { raw: text, told: `${plural(count, 'replacement')} made.` };
  },
});

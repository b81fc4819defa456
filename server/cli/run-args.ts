import { parseArgs } from 'node:util';
import { UsageError } from '../../lib/errors.ts';
import { EFFORTS, MODES, type ThreadOptions } from '../../lib/options.ts';
import { oneOf } from '../../lib/parse.ts';

export type RunArgs = Awaited<ReturnType<typeof parseRunArgs>>;

export async function parseRunArgs(args: string[]) {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      json: { type: 'boolean' },
      mode: { type: 'string' },
      model: { type: 'string' },
      effort: { type: 'string' },
      continue: { type: 'boolean' },
      thread: { type: 'string' },
      new: { type: 'boolean' },
    },
  });
  if ([values.continue, values.thread, values.new].filter((flag) => flag !== undefined).length > 1) {
    throw new UsageError('Give only one of --continue, --thread and --new.');
  }
  const flags: Partial<ThreadOptions> = {
    mode: oneOf(MODES, values.mode ?? 'default', '--mode'),
    ...(values.effort !== undefined && { effort: oneOf(EFFORTS, values.effort, '--effort') }),
    ...(values.model && { model: values.model }),
  };
  const typed = positionals.join(' ');
  const text = typed === '-' ? await (await import('node:stream/consumers')).text(process.stdin) : typed;
  if (!text.trim()) throw new UsageError('Give a task: rookery run "TASK"');
  return { ...values, flags, text };
}

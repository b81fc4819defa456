import type { Outcome } from '../../lib/commands.ts';
import { UsageError } from '../../lib/errors.ts';
import { formatReport, tally } from '../../lib/verify.ts';
import { splitWords } from '../../lib/words.ts';
import { turnBudget } from '../agent/budget.ts';
import { type CommandContext, done, type Working } from '../commands/command.ts';
import { driveThread } from '../threads/converse.ts';
import { inTurn } from '../threads/turn.ts';
import { examineInThread, recordInThread } from './in-thread.ts';
import { type Request, subjectOf } from './request.ts';

const CHANGED = /(?<=^|\s)--(?:changed|since-last)(?=\s|$)/g;

export function verifyCommand(context: CommandContext): Working {
  const { core, folder, current } = context;
  const subject = subjectOf({ core, folder, thread: current?.id }, parseRequest(context.args), current?.id);
  // As a turn, it shows as work in every tab, and Stop reaches it.
  const working = driveThread(context.claim(), async (drive): Promise<Outcome> => {
    let outcome: Outcome | undefined;
    const ending = await inTurn(drive, { budget: turnBudget(core.settings.get()) }, async (run) => {
      const examined = await examineInThread(run, subject);
      recordInThread(run, examined);
      outcome = { ...done(formatReport(examined.report)), result: { verify: examined.report } };
      return done(tally(examined.report.claims));
    });
    return outcome ?? ending;
  });
  return { working };
}

/** A text is taken as it was typed, and so is a path, which needs no quotes. */
function parseRequest(args: string): Request {
  if (!/^--\w/.test(args)) return { text: args };
  const rest = args.replace(CHANGED, '').trim();
  const changed = rest !== args.trim();
  if (!rest) return { changed };
  const file = /^--file(?:[=\s]\s*@?(.*))?$/s.exec(rest);
  if (!file) throw new UsageError('Usage: /verify, /verify TEXT, /verify --file PATH or /verify --changed');
  const [, path = ''] = file;
  return { changed, file: /^["']/.test(path) ? splitWords(path).join(' ') : path };
}

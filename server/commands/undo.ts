import { describeTurns, type FileDiff, listed, MOST_LISTED, type Restoration } from '../../lib/changes.ts';
import type { Outcome } from '../../lib/commands.ts';
import { UsageError, UserError } from '../../lib/errors.ts';
import { MAIN } from '../../lib/events.ts';
import { plural } from '../../lib/format.ts';
import type { Thread } from '../../lib/thread.ts';
import { splitWords } from '../../lib/words.ts';
import type { Core } from '../core.ts';
import { diffOfTurns, unifiedDiff } from '../safety/checkpoints/diff.ts';
import { changingTurns, redo, undo } from '../safety/checkpoints/undo.ts';
import { isEnvFile } from '../safety/secrets.ts';
import { driveLane } from '../threads/run.ts';
import { type CommandContext, done } from './command.ts';

const TURN = /^\d+(\.\d+)?$/;
const UNDO_USAGE = 'Usage: /undo [--list] [TURN | --since TURN] [FILE]. Put a name with spaces in quotes.';
const FILES_TOLD_TO_AGENT = 50;

/** For a diff that is printed or logged. One that the page asks for is neither, and shows `.env` files too. */
export const diffOptions = (headless: boolean) => ({ patchBytes: headless ? 50e6 : 500_000, hide: isEnvFile });

const placeOf = ({ home }: Core, { id, folder }: Thread) => ({ home, folder, thread: id });

export async function diffCommand(context: CommandContext): Promise<Outcome> {
  const { core, current, args, headless } = context;
  if (!/^(goal|thread|)$/.test(args) && !TURN.test(args)) throw new UsageError('Usage: /diff [TURN | goal | thread]');
  if (!current) return done('Nothing has been changed here yet.');
  const { title, ...range } = await rangeOf(core, current, args);
  const files = await diffOfTurns({ ...placeOf(core, current), ...range }, diffOptions(headless));
  if (files.length === 0) return done(`No change by ${title} stands.`);
  if (!headless) core.log.append(context.open().thread, MAIN, { type: 'diff', title, ...listed(files) });
  return { ...done(unifiedDiff(files).replace(/\n$/, '')), shown: true };
}

export function diffOfTurn(core: Core, thread: string, turn: number): Promise<FileDiff[]> {
  return diffOfTurns({ ...placeOf(core, core.log.thread(thread)), fromTurn: turn, toTurn: turn });
}

async function rangeOf(core: Core, thread: Thread, args: string) {
  if (args === 'goal') {
    if (!thread.goal) throw new UserError('This thread has no goal.');
    const { firstTurn } = thread.goal;
    const turns = core.log.find({ thread: thread.id, agent: MAIN, types: ['turn.started'] });
    return { title: 'the goal', fromTurn: firstTurn, toTurn: turns.findLast((turn) => turn.forGoal)?.turn ?? 0 };
  }
  const turn =
    args === 'thread' ? undefined : args ? turnIn(thread, args) : (await changingTurns(placeOf(core, thread))).at(-1);
  return { title: turn === undefined ? 'this thread' : describeTurns([turn]), fromTurn: turn, toTurn: turn };
}

function turnIn(thread: Thread, word: string | undefined): number {
  if (word === undefined || !TURN.test(word)) throw new UsageError(UNDO_USAGE);
  const turn = Number(word);
  if (turn === 0 || turn >= thread.turn + 1) {
    throw new UserError(`There is no turn ${word}: this thread has had ${plural(thread.turn, 'turn')}.`);
  }
  return turn;
}

function parseUndo(thread: Thread, args: string) {
  const words = splitWords(args);
  const take = (flag: string) => words.includes(flag) && Boolean(words.splice(words.indexOf(flag), 1));
  const [list, confirmed] = [take('--list'), take('--yes')];
  const fromTurn = take('--since') ? turnIn(thread, words.shift()) : undefined;
  const turn = fromTurn === undefined && TURN.test(words[0] ?? '') ? turnIn(thread, words.shift()) : undefined;
  if (words.length > 1 || words[0]?.startsWith('-')) throw new UsageError(UNDO_USAGE);
  return { list, confirmed, choice: { turn, fromTurn, path: words[0] } };
}

/** What `/undo` with these arguments would do now. `pinnedArgs` still mean that after another turn has ended. */
export async function previewUndo(core: Core, id: string, args: string) {
  const thread = core.log.thread(id);
  const { choice } = parseUndo(thread, args);
  const restoration = await undo({ ...placeOf(core, thread), ...choice, preview: true });
  const isPinned = choice.turn !== undefined || choice.fromTurn !== undefined;
  return { ...restoration, pinnedArgs: isPinned ? args : `${restoration.turns[0] ?? ''} ${args}`.trim() };
}

export async function undoCommand(context: CommandContext): Promise<Outcome> {
  const { core, current, args, headless } = context;
  if (!current) return done('There is nothing to undo.');
  const { list, confirmed, choice } = parseUndo(current, args);
  if (list) {
    const preview = await previewUndo(core, current.id, args);
    const heading = preview.turns.length
      ? `Undoing ${describeTurns(preview.turns)} would:`
      : 'There is nothing to undo.';
    return done([heading, ...linesOf(preview)].join('\n'));
  }
  if (!headless && !confirmed) return { ...done(''), shown: true, page: { type: 'undo', args } };
  return restore(context, 'undo', () => undo({ ...placeOf(core, current), ...choice }), choice.path);
}

export async function redoCommand(context: CommandContext): Promise<Outcome> {
  const { core, current, args } = context;
  if (args) throw new UsageError('/redo takes no arguments.');
  return current ? restore(context, 'redo', () => redo(placeOf(core, current))) : done('There is nothing to redo.');
}

/** Holds the main lane, so that no turn of the thread runs meanwhile. */
function restore(context: CommandContext, direction: 'undo' | 'redo', act: () => Promise<Restoration>, path?: string) {
  return driveLane(context.claim(), MAIN, async ({ core, thread }): Promise<Outcome> => {
    const restoration = await act();
    const { turns, files, conflicts, unrestorable } = restoration;
    if (turns.length === 0) return done([`There is nothing to ${direction}.`, ...linesOf(restoration)].join('\n'));

    const counts = [
      `${plural(files.length, 'file')} changed`,
      conflicts.length && plural(conflicts.length, 'conflict'),
      unrestorable.length && `${unrestorable.length} not restored`,
    ];
    const verb = direction === 'undo' ? 'Undid' : 'Redid';
    const summary = `${verb} ${path ? `${path} from ` : ''}${describeTurns(turns)}: ${counts.filter(Boolean).join(', ')}.`;
    const shortened = { files: files.slice(0, MOST_LISTED), conflicts: conflicts.slice(0, MOST_LISTED) };
    core.log.append(
      thread,
      MAIN,
      { type: 'restored', direction, path, summary, ...restoration, ...shortened },
      { type: 'note', text: noteForAgent(direction, restoration) },
    );
    return { ...done([summary, ...linesOf(restoration)].join('\n')), shown: true };
  });
}

function noteForAgent(direction: 'undo' | 'redo', restoration: Restoration): string {
  const what =
    direction === 'undo'
      ? 'The user has undone earlier changes to the files below. They are gone from disk: do not make them again unless asked.'
      : 'The user has taken an undo back, so the earlier changes to the files below are on disk again.';
  return [what, ...linesOf(restoration, FILES_TOLD_TO_AGENT), 'Read a file again before you rely on it.'].join('\n');
}

function linesOf({ files, conflicts, unrestorable }: Restoration, most = Number.POSITIVE_INFINITY): string[] {
  const lists = [
    files.map(({ action, path }) => `  ${action.padEnd(8)}  ${path}`),
    conflicts.map(({ path, reason }) => `  conflict  ${path}: ${reason}`),
    unrestorable.map(({ path, reason }) => `  could not restore ${path}: ${reason}`),
  ];
  return lists.flatMap((lines) =>
    lines.length > most ? [...lines.slice(0, most), `  and ${lines.length - most} more`] : lines,
  );
}

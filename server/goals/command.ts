import { listThreads } from '../../db/threads.ts';
import type { Outcome } from '../../lib/commands.ts';
import { UserError } from '../../lib/errors.ts';
import { type EventBody, MAIN } from '../../lib/events.ts';
import type { Goal, GoalBudget } from '../../lib/goal.ts';
import { describeGoal } from '../../lib/goal-text.ts';
import type { Thread } from '../../lib/thread.ts';
import { type CommandContext, done, type Working } from '../commands/command.ts';
import type { Core } from '../core.ts';
import { driveThread } from '../threads/converse.ts';
import type { LateAnswer } from '../threads/open-calls.ts';
import type { Origin } from '../threads/run.ts';
import { type GoalRequest, parseGoal } from './parse.ts';
import { pursue } from './pursue.ts';

const NO_GOAL = 'There is no goal here. Start one with /goal OBJECTIVE.';
const WILL_ASK =
  'In default mode the goal is blocked at its first write or command, until you approve it. To leave it unattended, use Auto Review';

const continues = (goal: Goal | null | undefined, objective: string) =>
  goal?.objective === objective && goal.status !== 'complete';

/** For `rookery run`: an objective continues only its own goal, so that a script never replaces someone else's. */
export function threadForGoal({ db }: Core, folder: string, args: string): Thread | undefined {
  const { action, objective } = parseGoal(args);
  if (action !== 'start') return listThreads(db, { folder, withGoal: true, limit: 1 })[0];
  return listThreads(db, { folder, withGoal: true }).find(({ goal }) => continues(goal, objective));
}

export function goalCommand(context: CommandContext): Outcome | Working {
  const request = parseGoal(context.args);
  const goal = context.current?.goal;
  if (request.action === 'start') return { working: startGoal(context.claim(), request) };
  if (request.action === 'status') return done(goal ? describeGoal(goal, Date.now()) : NO_GOAL);
  if (!goal) throw new UserError(NO_GOAL);
  if (request.action === 'clear') return clear(context.open());
  if (goal.status === 'complete') return done('The goal is already complete. Start another with /goal OBJECTIVE.');
  if (request.action === 'pause') return pause(context.open());
  return { working: startGoal(context.claim(), { ...request, objective: goal.objective }) };
}

/** Carries a goal on after the user has answered what blocked it. */
export function resumeGoal(origin: Origin, goal: Goal, { late, said }: { late?: LateAnswer; said?: EventBody }) {
  return driveThread(origin, (drive) => {
    origin.core.log.append(origin.thread, MAIN, resumed(goal, { limits: {} }), ...(said ? [said] : []));
    return pursue(drive, late);
  });
}

function startGoal(origin: Origin, request: GoalRequest): Promise<Outcome> {
  return driveThread(origin, async (drive) => {
    const { log, settings } = origin.core;
    const { goal } = log.thread(origin.thread);
    const { goalTurns, goalCostUsd, goalMinutes, goalTokens } = settings.get();
    const allowance = {
      turns: goalTurns,
      costUsd: goalCostUsd,
      minutes: goalMinutes,
      tokens: goalTokens,
      ...request.limits,
    };
    const { objective, check = null } = request;
    const opening =
      goal && continues(goal, objective)
        ? resumed(goal, request)
        : { type: 'goal.started' as const, objective, check, allowance };
    log.append(origin.thread, MAIN, opening);
    if (origin.headless && drive.options().mode === 'default') {
      log.append(origin.thread, MAIN, { type: 'notice', level: 'info', text: `${WILL_ASK}: --mode auto-review.` });
    }
    return pursue(drive);
  });
}

/** After `budget` the allowance is granted again, on top of what is used. Otherwise a flag sets the total. */
function resumed(goal: Goal, { limits, check }: Pick<GoalRequest, 'limits' | 'check'>): EventBody {
  const allowance = { ...goal.allowance, ...limits };
  const renewed: GoalBudget = {
    turns: goal.turns + allowance.turns,
    costUsd: goal.costUsd + allowance.costUsd,
    minutes: goal.elapsedMs / 60_000 + allowance.minutes,
    tokens: goal.unpricedTokens + allowance.tokens,
  };
  const changed = Object.entries(limits).filter(([name, limit]) => goal.allowance[name as keyof GoalBudget] !== limit);
  const budget = goal.status === 'budget' ? renewed : { ...goal.budget, ...Object.fromEntries(changed) };
  return {
    type: 'goal.status',
    status: 'running',
    reason: '',
    terms: { allowance, budget, check: check ?? goal.check },
  };
}

/** Whether a live process is pursuing the goal, rather than running some other turn of its thread. */
function isPursued({ core, thread }: Origin): boolean {
  if (!core.lanes.holderOf(thread, MAIN)) return false;
  const [turn] = core.log.find({ thread, agent: MAIN, types: ['turn.started'], last: 1 });
  return core.log.thread(thread).goal?.status === 'running' || turn?.forGoal === true;
}

function pause(origin: Origin): Outcome {
  const { core, thread } = origin;
  if (isPursued(origin)) core.lanes.stop(thread, MAIN, 'paused');
  const reason = 'Paused by the user. /goal resume carries on.';
  // A goal that is out of budget stays so, because that is what makes a resume grant more.
  core.log.decide(thread, MAIN, ({ goal }) =>
    goal && !['complete', 'budget'].includes(goal.status) ? [{ type: 'goal.status', status: 'paused', reason }] : [],
  );
  return { ...done(reason), shown: true };
}

function clear(origin: Origin): Outcome {
  const { core, thread } = origin;
  if (isPursued(origin)) core.lanes.stop(thread, MAIN);
  core.log.append(
    thread,
    MAIN,
    { type: 'goal.cleared' },
    { type: 'note', text: 'The user cleared the goal. Stop working on it.' },
  );
  return done('The goal is cleared. Its changes stay; /undo takes them back.');
}

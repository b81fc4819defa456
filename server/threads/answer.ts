import type { Answer } from '../../lib/approvals.ts';
import { MAIN } from '../../lib/events.ts';
import type { Core } from '../core.ts';
import { settle } from './approvals.ts';
import { driveThread, plainTurn } from './converse.ts';
import { reportFailure } from './submit.ts';

/** Answers an approval from the page. If its asker has gone, by a restart or a headless run, the work starts again. */
export async function answerApproval(core: Core, thread: string, id: string, answer: Answer) {
  const { resumeGoal } = await import('../goals/command.ts');
  const { resumeDelegate } = await import('../delegates/run.ts');
  const approval = core.log.thread(thread).approvals.find((open) => open.id === id);
  const stillWaiting = approval && core.lanes.holderOf(thread, approval.lane);
  settle(core, thread, id, answer);
  if (!approval || stillWaiting) return;

  const { folder, goal } = core.log.thread(thread);
  const origin = { core, thread, folder, headless: false, flags: {} };
  const late = { approval, answer };
  const [turn] = core.log.find({ thread, agent: MAIN, types: ['turn.started'], last: 1 });
  const working =
    approval.lane !== MAIN
      ? resumeDelegate(origin, approval.lane, { late })
      : goal && turn?.forGoal
        ? resumeGoal(origin, goal, { late })
        : driveThread(origin, (drive) => plainTurn(drive, [], late));
  working.catch((error) => reportFailure(origin, error));
}

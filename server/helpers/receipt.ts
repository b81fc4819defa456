import type { Verdict } from '../../lib/helpers.ts';
import type { Receipt } from '../../lib/receipt.ts';
import type { Agent } from '../agent/agent.ts';
import { shownPath } from '../paths.ts';

/** What the harness knows when a helper ends. */
export interface Evidence {
  agent: Agent;
  answer: string;
  /** Paths or globs that it had to cover. */
  files?: string[] | undefined;
  /** The cap that cut it short. */
  cap?: string | undefined;
  /** The error that ended it. */
  failure?: string | undefined;
  steps: number;
  tokensRead: number;
}

export async function makeReceipt(evidence: Evidence): Promise<Receipt> {
  const { agent, steps, tokensRead } = evidence;
  const read = [...agent.reads.keys()].map((path) => shownPath(agent.run.workspace.root, path));
  return { ...standing(evidence), read, readInPart: [], unread: [], flags: [], steps, tokensRead, tokensReturned: 0 };
}

function standing({ agent, answer, cap, failure }: Evidence): Pick<Receipt, 'status' | 'reason'> {
  if (failure) return { status: 'failed', reason: failure };
  if (cap) return { status: 'partial', reason: `It reached its cap of ${cap}.` };
  if (agent.conclusion) return { status: 'complete' };
  if (!answer.trim()) return { status: 'failed', reason: 'It gave no answer.' };
  const owesVerdict = agent.tools.some(({ name }) => name === 'verdict');
  return owesVerdict
    ? { status: 'partial', reason: 'It gave no verdict, which is not a pass.' }
    : { status: 'complete' };
}

/** A helper's result as its parent reads it. */
export function reportOf(answer: string, receipt: Receipt, verdict: Verdict | undefined): string {
  const judged = verdict && [`Verdict: ${verdict.pass ? 'pass' : 'fail'}`, ...verdict.findings].join('\n- ');
  return [answer, judged, `Receipt: ${receipt.status}. ${receipt.reason ?? ''}`].filter(Boolean).join('\n\n');
}

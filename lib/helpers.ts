export const TASK_KINDS = ['explore', 'general', 'check'] as const;
export type TaskKind = (typeof TASK_KINDS)[number];
export type HelperKind = TaskKind | 'auditor' | 'planner' | 'worker' | 'checker' | 'delegate';

export interface Helper {
  /** Also the `agent` of the events in its transcript. */
  id: string;
  parent: string;
  /** The `task` call that started it. The harness's own helpers have none. */
  call?: string;
  kind: HelperKind;
  description: string;
  model: string;
}

export interface HelperProgress {
  helper: Helper;
  steps: number;
  tokensRead: number;
  /** Its latest tool call, in a line. */
  activity: string;
}

export interface Verdict {
  pass: boolean;
  findings: string[];
}

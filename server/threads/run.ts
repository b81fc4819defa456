import type { ThreadOptions } from '../../lib/options.ts';
import type { Stop } from '../../lib/status.ts';
import type { Budget } from '../agent/budget.ts';
import type { Core } from '../core.ts';
import type { Crew } from '../helpers/crew.ts';

/** Where a run's agents work, and how their changes are recorded. */
export interface Workspace {
  /** What relative paths start from and commands run in: the folder, or a delegate's copy of it. */
  readonly root: string;
  /** Called before a call that may change something is judged. `root` can differ afterwards. */
  prepare?(): Promise<void>;
  /** Takes the checkpoint that a command would run under, and says what it holds. */
  coverage(): Promise<{ refusal?: string; unheld: string[] }>;
  aroundWrite<T>(path: string, write: () => Promise<T>, agent: string): Promise<T>;
  aroundCommand<T>(command: () => Promise<T>): Promise<T>;
}

/** What the agents of one turn, or of one delegate, share. */
export interface Run {
  core: Core;
  thread: string;
  folder: string;
  /** Nobody is there to approve. */
  headless: boolean;
  forGoal: boolean;
  /** The thread's options at this moment, under the run's own flags. */
  options(): ThreadOptions;
  workspace: Workspace;
  budget: Budget;
  crew: Crew;
  signal: AbortSignal;
  /** Ends every agent of the run. */
  halt(stop: Stop): void;
}

/** How a turn, a goal or a command ended, and the CLI's exit code for it. */
export const EXIT_CODES = {
  complete: 0,
  blocked: 3,
  paused: 3,
  budget: 3,
  stalled: 3,
  limit: 3,
  error: 1,
  interrupted: 130,
} as const;

export type Status = keyof typeof EXIT_CODES;

export interface Ending {
  status: Status;
  /** The final answer, or why it stopped. */
  text: string;
}

/** Ends a run with a status. Thrown, or given as the reason of an abort. */
export class Stop extends Error {
  constructor(
    readonly status: Exclude<Status, 'complete'>,
    message: string,
  ) {
    super(message);
  }
}

/** A stop that the user did not ask of the work itself, so its open questions stay open for later. */
export class Suspension extends Stop {}

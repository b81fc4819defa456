import { UsageError } from '../../lib/errors.ts';
import type { GoalBudget } from '../../lib/goal.ts';

const MAX_OBJECTIVE = 20_000;
const CONTROLS = {
  '': 'status',
  status: 'status',
  pause: 'pause',
  resume: 'resume',
  continue: 'resume',
  clear: 'clear',
} as const;
const BUDGET_FLAGS = { turns: 'turns', cost: 'costUsd', minutes: 'minutes' } as const;

/** A value is one word, or a string in straight or curly quotes. */
const FLAG = /^--([\w-]+)(?:(?:=|\s+)(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|“([^”]*)”|(?!--)([^\s"'“]\S*)))?(?:\s+|$)/s;

export interface GoalRequest {
  action: (typeof CONTROLS)[keyof typeof CONTROLS] | 'start';
  objective: string;
  check?: string;
  limits: Partial<GoalBudget>;
}

export function parseGoal(args: string): GoalRequest {
  const request: GoalRequest = { action: 'start', objective: '', limits: {} };
  const [, leadingResume, afterResume] = /^(resume|continue)\s+(--.*)$/is.exec(args.trim()) ?? [];
  let rest = afterResume ?? args.trim();
  const hasFlags = rest.startsWith('--');
  while (rest.startsWith('--')) rest = takeFlag(rest, request);
  if (leadingResume && rest) throw new UsageError('/goal resume takes no objective.');

  const word = (leadingResume ?? rest).toLowerCase();
  const control = Object.hasOwn(CONTROLS, word) ? CONTROLS[word as keyof typeof CONTROLS] : undefined;
  if (control && hasFlags && control !== 'resume') throw new UsageError('Give an objective after the flags.');
  if (rest.length > MAX_OBJECTIVE)
    throw new UsageError('An objective can have 20,000 characters. Put the details in a file.');
  return control ? { ...request, action: control } : { ...request, objective: rest };
}

function takeFlag(text: string, request: GoalRequest): string {
  const [whole, name = '', doubleQuoted, ...others] = FLAG.exec(text) ?? [];
  if (!whole)
    throw new UsageError(`${text.split(/[\s=]/, 1)[0]} takes one word or a quoted string. Is a quote missing?`);
  const value = (doubleQuoted?.replace(/\\(["\\])/g, '$1') ?? others.find((other) => other !== undefined))?.trim();
  if (name !== 'check' && !Object.hasOwn(BUDGET_FLAGS, name)) {
    throw new UsageError(`/goal has no flag --${name}. It takes --check, --turns, --cost and --minutes.`);
  }
  if (!value) throw new UsageError(`--${name} needs a value: one word, or a string with both of its quotes.`);
  if (name === 'check') request.check = value;
  else request.limits[BUDGET_FLAGS[name as keyof typeof BUDGET_FLAGS]] = amountOf(name, value);
  return text.slice(whole.length);
}

function amountOf(flag: string, value: string): number {
  const amount = Number(flag === 'cost' ? value.replace(/^\$/, '') : value);
  const whole = flag === 'turns';
  if (amount > 0 && (whole ? Number.isInteger(amount) : Number.isFinite(amount))) return amount;
  throw new UsageError(`--${flag} takes a ${whole ? 'whole ' : ''}number above 0, not "${value}".`);
}

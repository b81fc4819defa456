import type { Goal } from '../../lib/goal.ts';
import type { Usage } from '../../lib/usage.ts';

export const goalJson = (goal: Goal | null | undefined) =>
  goal ? { objective: goal.objective, status: goal.status, turns: goal.turns } : null;

export const usageJson = ({ inputTokens, outputTokens, costUsd }: Usage) => ({ inputTokens, outputTokens, costUsd });

export const SPEND_TAGS = ['main', 'helper', 'audit', 'delegate', 'flock'] as const;
export type SpendTag = (typeof SPEND_TAGS)[number];

export interface Usage {
  /** Cached tokens included. */
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  /** `null` when a price is unknown. */
  costUsd: number | null;
}

export const NO_USAGE: Usage = { inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0, costUsd: 0 };

export const addUsage = (a: Usage, b: Usage): Usage => ({
  inputTokens: a.inputTokens + b.inputTokens,
  outputTokens: a.outputTokens + b.outputTokens,
  cacheReadTokens: a.cacheReadTokens + b.cacheReadTokens,
  cacheWriteTokens: a.cacheWriteTokens + b.cacheWriteTokens,
  costUsd: a.costUsd === null || b.costUsd === null ? null : a.costUsd + b.costUsd,
});

export const cacheHitRate = (usage: Usage): number =>
  usage.inputTokens ? usage.cacheReadTokens / usage.inputTokens : 0;

export type UsageGroup = Usage & { key: string; requests: number };

export interface UsageReport {
  total: UsageGroup;
  byDay: UsageGroup[];
  byFolder: UsageGroup[];
  byModel: UsageGroup[];
  byTag: UsageGroup[];
  /** Tokens that helpers read, less those that they returned. */
  contextSaved: number;
}

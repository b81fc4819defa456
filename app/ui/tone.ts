export type Tone = 'plain' | 'dim' | 'accent' | 'good' | 'warn' | 'bad';

export const TEXT_TONES: Record<Tone, string> = {
  plain: 'text-ink',
  dim: 'text-dim',
  accent: 'text-accent',
  good: 'text-good',
  warn: 'text-warn',
  bad: 'text-bad',
};

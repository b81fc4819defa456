import type { ReactNode } from 'react';
import { TEXT_TONES, type Tone } from './tone.ts';

/** Text that wraps beside a mark in the gutter. */
export function Remark({ mark, tone = 'dim', children }: { mark: string; tone?: Tone; children: ReactNode }) {
  return (
    <div className={`flex gap-[1ch] ${TEXT_TONES[tone]}`}>
      <span aria-hidden className="w-[1ch] shrink-0">
        {mark}
      </span>
      <div className="min-w-0 flex-1 whitespace-pre-wrap">{children}</div>
    </div>
  );
}

import { type MouseEvent, type ReactNode, useState } from 'react';
import { TEXT_TONES, type Tone } from './tone.ts';

/** What a line opens to may come from the server, and so grow for a moment. */
const GROWS_FOR_MS = 1000;

interface Props {
  /** One character, for the gutter. */
  mark: string;
  tone?: Tone;
  name: string;
  subject?: ReactNode;
  /** At the right edge. */
  detail?: ReactNode;
  /** Buttons, after the detail. */
  actions?: ReactNode;
  /** What it expands to. Mounted only while it is open. */
  children?: ReactNode;
  startsOpen?: boolean;
}

/** One line of a transcript, which expands if it has children. */
export function Line({ mark, tone = 'dim', name, subject, detail, actions, children, startsOpen = false }: Props) {
  const [open, setOpen] = useState(startsOpen);
  function toggle({ currentTarget }: MouseEvent) {
    const line = currentTarget.closest('[data-line]');
    if (line && !open) bringIntoSight(line);
    setOpen(!open);
  }
  const layout = 'flex min-w-0 flex-1 items-baseline gap-x-[1ch] text-left';
  const heading = (
    <>
      <span aria-hidden className={`w-[1ch] shrink-0 ${TEXT_TONES[tone]}`}>
        {mark}
      </span>
      <span className="max-w-[50%] min-w-[8ch] shrink-0 truncate">{name}</span>
      <span className="min-w-[8ch] flex-1 truncate text-dim">{subject}</span>
      {detail && <span className="max-w-[60%] truncate text-dim">{detail}</span>}
    </>
  );
  return (
    <div data-line={name}>
      <div className="flex items-baseline gap-[2ch]">
        {children ? (
          <button
            type="button"
            data-stop
            aria-expanded={open}
            onClick={toggle}
            className={`${layout} rounded-sm hover:bg-panel`}
          >
            {heading}
          </button>
        ) : (
          <div className={layout}>{heading}</div>
        )}
        {actions}
      </div>
      {open && children && (
        <div className="my-1 ml-[0.5ch] space-y-1.5 border-l border-line pl-[1.5ch]">{children}</div>
      )}
    </div>
  );
}

function bringIntoSight(line: Element) {
  const observer = new ResizeObserver(() => line.scrollIntoView({ block: 'nearest' }));
  observer.observe(line);
  setTimeout(() => observer.disconnect(), GROWS_FOR_MS);
}

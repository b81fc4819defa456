import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { ARROW_STEPS } from './arrow-keys.ts';
import { Dialog } from './dialog.tsx';
import { type Option, OptionList, optionId } from './option-list.tsx';
import { useWhenReady } from './use-when-ready.ts';

interface Props {
  title: string;
  placeholder: string;
  query: string;
  onQuery(query: string): void;
  options: Option[];
  /** The options are those of an earlier query, so Enter waits for the new ones. */
  loading?: boolean;
  /** Under the list; also what to say when it is empty. */
  footer?: ReactNode;
}

/** Keeps the options that hold every word of the query. */
export function matching(options: Option[], query: string): Option[] {
  const words = query.toLowerCase().split(/\s+/);
  return options.filter(({ label, group = '' }) =>
    words.every((word) => `${group} ${label}`.toLowerCase().includes(word)),
  );
}

/** A dialog with a field over a list. */
export function Picker({ title, placeholder, query, onQuery, options, loading, footer }: Props) {
  const [moved, setMoved] = useState<{ query: string; index: number }>();
  const start = query
    ? 0
    : Math.max(
        0,
        options.findIndex((option) => option.checked),
      );
  const active = Math.min(moved?.query === query ? moved.index : start, options.length - 1);
  const enter = useWhenReady(!loading, () => options[active]?.choose());

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing) return;
    const step = ARROW_STEPS[event.key];
    if (step && options.length) setMoved({ query, index: (active + step + options.length) % options.length });
    else if (event.key === 'Enter') enter();
    else return;
    event.preventDefault();
  }

  return (
    <Dialog title={title}>
      <input
        data-autofocus
        role="combobox"
        aria-label={title}
        aria-expanded={options.length > 0}
        aria-controls="picker"
        aria-activedescendant={active >= 0 ? optionId('picker', active) : undefined}
        autoComplete="off"
        spellCheck={false}
        placeholder={placeholder}
        value={query}
        onChange={(event) => onQuery(event.target.value)}
        onKeyDown={onKeyDown}
        className="border-b border-line px-3 py-2 outline-none"
      />
      {options.length > 0 && <OptionList id="picker" label={title} options={options} active={active} />}
      <div role="status" className="px-3 py-1.5 text-dim empty:hidden">
        {footer || (options.length === 0 && (loading ? 'Loading…' : 'Nothing matches. Try fewer words.'))}
      </div>
    </Dialog>
  );
}

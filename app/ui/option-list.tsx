import { Fragment, type ReactNode, useEffect } from 'react';

export interface Option {
  label: string;
  detail?: ReactNode;
  /** At the right edge, such as a shortcut. */
  hint?: string | undefined;
  group?: string;
  /** The present choice. */
  checked?: boolean;
  choose(): void;
}

interface Props {
  id: string;
  label: string;
  options: Option[];
  active: number;
}

export const optionId = (list: string, index: number) => `${list}-${index}`;

/** The list of a combobox. Focus stays in the field that filters it. */
export function OptionList({ id, label, options, active }: Props) {
  useEffect(() => {
    document.getElementById(optionId(id, active))?.scrollIntoView({ block: 'nearest' });
  }, [id, active]);
  const column = options.reduce((most, { label, detail }) => Math.max(most, detail ? label.length : 0), 0);
  return (
    <div id={id} role="listbox" aria-label={label} tabIndex={0} className="min-h-0 overflow-y-auto py-1">
      {options.map((option, index) => (
        <Fragment key={index}>
          {option.group !== options[index - 1]?.group && (
            <div aria-hidden className="px-3 pt-1.5 text-xs/5 text-dim uppercase">
              {option.group}
            </div>
          )}
          {/* biome-ignore lint/a11y/useKeyWithClickEvents: the field handles the keys */}
          <div
            id={optionId(id, index)}
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            onMouseDown={(event) => event.preventDefault()}
            onClick={option.choose}
            className="flex cursor-pointer scroll-mt-8 gap-[2ch] px-3 py-0.5 hover:bg-panel aria-selected:bg-raised"
          >
            {option.group && <span className="sr-only">{option.group}: </span>}
            <span
              style={option.detail ? { width: `min(${column + 3}ch, 40%)`, flexShrink: 0 } : undefined}
              className={`truncate ${option.checked ? 'text-accent' : ''}`}
            >
              {option.label}
              {option.checked && ' ✓'}
            </span>
            <span className="min-w-0 flex-1 truncate text-dim">{option.detail}</span>
            <span className="shrink-0 text-dim">{option.hint}</span>
          </div>
        </Fragment>
      ))}
    </div>
  );
}

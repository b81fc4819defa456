import type { FormEvent } from 'react';
import { Button } from '../ui/button.tsx';

interface Props<Value> {
  /** What one entry is, such as "endpoint". */
  noun: string;
  entries: Record<string, Value>;
  describe(value: Value): string;
  /** The first names the entry. */
  fields: { label: string; type?: 'url' | 'number'; optional?: boolean }[];
  /** Takes the text of the other fields. */
  make(texts: string[]): Value;
  onChange(entries: Record<string, Value>): void;
}

/** A setting that maps names to entries, with a form that adds or replaces one. */
export function RecordList<Value>({ noun, entries, describe, fields, make, onChange }: Props<Value>) {
  function add(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const [name = '', ...texts] = [...new FormData(event.currentTarget).values()].map((text) => String(text).trim());
    onChange({ ...entries, [name]: make(texts) });
    event.currentTarget.reset();
  }

  function remove(name: string) {
    const { [name]: _, ...others } = entries;
    onChange(others);
  }

  return (
    <>
      {Object.entries(entries).map(([name, value]) => (
        <div key={name} className="flex gap-[2ch]">
          {name}
          <span className="min-w-0 flex-1 text-dim">{describe(value)}</span>
          <Button look="quiet" aria-label={`Remove ${name}`} onClick={() => remove(name)}>
            remove
          </Button>
        </div>
      ))}
      <form onSubmit={add} className="flex flex-wrap items-end gap-2">
        {fields.map(({ label, type, optional }) => (
          <label key={label} className="flex min-w-[12ch] flex-1 flex-col text-xs/5 text-dim">
            {label}
            <input
              name={label}
              type={type}
              step="any"
              min={0}
              required={!optional}
              className="field w-full text-[13px] text-ink"
            />
          </label>
        ))}
        <Button type="submit">Add {noun}</Button>
      </form>
    </>
  );
}

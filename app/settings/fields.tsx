import type { ReactNode } from 'react';

export function Field({ label, children }: { label: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label className="flex items-center justify-between gap-[2ch]">
      {label}
      {children}
    </label>
  );
}

interface FieldProps<Value> {
  label: string;
  value: Value;
  onChange(value: Value): void;
}

export function Choice({ label, value, onChange, choices }: FieldProps<string> & { choices: readonly string[] }) {
  return (
    <Field label={label}>
      <select value={value} onChange={({ target }) => onChange(target.value)} className="field w-[28ch] shrink-0">
        {[...new Set([...choices, value])].map((choice) => (
          <option key={choice} value={choice}>
            {choice || 'automatic'}
          </option>
        ))}
      </select>
    </Field>
  );
}

export function Toggle({ label, value, onChange }: FieldProps<boolean>) {
  return (
    <Field label={label}>
      <input
        type="checkbox"
        checked={value}
        onChange={({ target }) => onChange(target.checked)}
        className="my-1.5 accent-accent"
      />
    </Field>
  );
}

/** Saves on Enter and on leaving. Emptied, it gives `null`, which restores the default. */
export function Amount({ label, value, onChange }: Omit<FieldProps<number | null>, 'value'> & { value: number }) {
  function commit(input: HTMLInputElement) {
    if (!input.reportValidity() || input.valueAsNumber === value) return;
    onChange(input.value === '' ? null : input.valueAsNumber);
  }
  return (
    <Field label={label}>
      <input
        key={value}
        type="number"
        step="any"
        defaultValue={value}
        onBlur={({ currentTarget }) => commit(currentTarget)}
        onKeyDown={({ key, currentTarget }) => key === 'Enter' && commit(currentTarget)}
        className="field w-[16ch] shrink-0"
      />
    </Field>
  );
}

import type { ComponentProps } from 'react';

const LOOKS = {
  plain: 'rounded border border-line bg-page px-2 py-0.5 hover:border-dim',
  primary: 'rounded border border-accent bg-accent px-2 py-0.5 text-page hover:opacity-90',
  danger: 'rounded border border-bad bg-page px-2 py-0.5 text-bad hover:bg-bad-wash',
  quiet: 'text-dim hover:text-ink',
  /** Among dim words, where a quiet one would pass for text. */
  inline: 'text-dim underline decoration-dotted underline-offset-4 hover:text-ink',
};

interface Props extends ComponentProps<'button'> {
  look?: keyof typeof LOOKS;
}

export function Button({ look = 'plain', className = '', ...props }: Props) {
  return (
    <button type="button" data-stop className={`shrink-0 disabled:opacity-50 ${LOOKS[look]} ${className}`} {...props} />
  );
}

import { type ReactNode, useEffect, useRef } from 'react';
import { linkTo, route } from '../client/navigation.ts';

/** A view that takes the chat's place, such as Usage. */
export function Sheet({ title, children }: { title: string; children: ReactNode }) {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus(), []);
  return (
    <div className="relative min-h-0 flex-1 overflow-y-auto">
      <div className="column space-y-6 py-4">
        <div className="flex items-baseline justify-between">
          <h2 ref={heading} tabIndex={-1} className="text-base font-bold outline-none">
            {title}
          </h2>
          <a {...linkTo({ ...route.get(), view: undefined })} className="link">
            back to the chat (esc)
          </a>
        </div>
        {children}
      </div>
    </div>
  );
}

export function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section aria-label={title} className="min-w-0 space-y-1.5">
      <h3 className="border-b border-line text-xs/6 text-dim uppercase">{title}</h3>
      {children}
    </section>
  );
}

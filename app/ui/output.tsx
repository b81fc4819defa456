import { plainOutput } from '../../lib/plain-output.ts';

/** A command's or a tool's text, in a box that scrolls once it is long. */
export function Output({ text }: { text: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <pre tabIndex={0} className="max-h-80 overflow-auto whitespace-pre-wrap text-dim">
      {plainOutput(text)}
    </pre>
  );
}

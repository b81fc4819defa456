import { plainOutput } from '../../lib/plain-output.ts';

const LINES = 6;
const CHARACTERS = 2000;

/** The last lines of something that is still being written. */
export function OutputTail({ text }: { text: string }) {
  return (
    <pre className="ml-[0.5ch] flex max-h-30 flex-col justify-end overflow-hidden border-l border-line pl-[1.5ch] whitespace-pre-wrap text-dim">
      {plainOutput(text.slice(-CHARACTERS)).split('\n').slice(-LINES).join('\n')}
    </pre>
  );
}

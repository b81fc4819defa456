import { Fragment } from 'react';
import { putAtPrompt } from '../client/panes.ts';
import { showError, showToast } from '../client/toasts.ts';
import { Button } from '../ui/button.tsx';
import { useHighlight } from './use-highlight.tsx';

interface Props {
  code: string;
  language?: string | undefined;
}

export function CodeBlock({ code, language }: Props) {
  const copy = () => navigator.clipboard.writeText(code).then(() => showToast('Copied.'), showError);
  return (
    <div className="rounded border border-line bg-panel px-3 py-1.5">
      <div className="float-right ml-[2ch] flex gap-[2ch] text-xs/5 select-none">
        <Button look="quiet" onClick={copy}>
          copy
        </Button>
        <Button look="quiet" title="Put at the shell's prompt, unexecuted" onClick={() => putAtPrompt(code)}>
          to terminal
        </Button>
      </div>
      <Code code={code} language={language} />
    </div>
  );
}

export function Code({ code, language }: Props) {
  const lines = useHighlight(code, language);
  return (
    <pre className="min-h-5 whitespace-pre-wrap">
      {lines.map((line, index) => (
        <Fragment key={index}>
          {index > 0 && '\n'}
          {line}
        </Fragment>
      ))}
    </pre>
  );
}

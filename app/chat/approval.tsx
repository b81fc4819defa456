import { type FormEvent, type KeyboardEvent, useEffect, useRef } from 'react';
import { flushSync } from 'react-dom';
import type { Answer, Approval } from '../../lib/approvals.ts';
import { MAIN } from '../../lib/events.ts';
import { revealHidden } from '../../lib/plain-output.ts';
import { focusComposer } from '../client/panes.ts';
import { currentThread, useThread } from '../client/session.ts';
import { request } from '../client/socket.ts';
import { createStore, useStore } from '../client/store.ts';
import { showError } from '../client/toasts.ts';
import { Code } from '../text/code-block.tsx';
import { Button } from '../ui/button.tsx';
import { Card } from '../ui/card.tsx';
import { DiffView } from '../ui/diff-view.tsx';

const LINES_IN_SIGHT = 8;

/** The approval whose refusal is being given a note. */
const denying = createStore<string | null>(null);

function answer(approval: Approval, given: Answer) {
  const thread = currentThread()?.id;
  if (thread) request('answer', { thread, approval: approval.id, ...given }).catch(showError);
  focusComposer();
}

/** Answers the card on screen, and says whether `key` did. The keys are digits, as few messages begin with one. */
export function pressApprovalKey(key: string): boolean {
  const approval = currentThread()?.approvals[0];
  if (approval && key === '1') answer(approval, { decision: 'once' });
  else if (approval?.always && key === '2') answer(approval, { decision: 'always' });
  else if (approval && key === '3') flushSync(() => denying.set(approval.id));
  else return false;
  return true;
}

/** The oldest question that waits. */
export function ApprovalCard() {
  const approvals = useThread()?.approvals ?? [];
  const [approval] = approvals;
  const noting = useStore(denying) === approval?.id;
  if (!approval) return null;
  const lines = approval.command?.split('\n').length ?? 0;

  function onKeyDown(event: KeyboardEvent) {
    const plain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
    if (!noting && plain && pressApprovalKey(event.key)) event.preventDefault();
  }

  const choice = (key: string, label: string, look?: 'primary') => (
    <Button look={look} aria-keyshortcuts={key} className="max-w-full text-left" onClick={() => pressApprovalKey(key)}>
      <b aria-hidden>{key}</b> {label}
    </Button>
  );
  const choices = (
    <>
      {choice('1', 'Allow once', 'primary')}
      {approval.always && choice('2', `Always allow: ${approval.always}`)}
      {choice('3', 'Deny…')}
      {approvals.length > 1 && <span className="ml-auto text-dim">{approvals.length - 1} more waiting</span>}
    </>
  );
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it hears the keys of the buttons within
    <div key={approval.id} onKeyDown={onKeyDown}>
      <Card
        label="Approval"
        tone="warn"
        title={revealHidden(approval.agent === MAIN ? approval.title : `${approval.asker} asks: ${approval.title}`)}
        actions={noting ? <DenyNote approval={approval} /> : choices}
      >
        {approval.reason && <p className="text-dim">{approval.reason}</p>}
        {approval.command && (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
          <div tabIndex={0} className="max-h-44 overflow-auto rounded border border-line bg-page px-2 py-1">
            <Code code={revealHidden(approval.command)} language="bash" />
          </div>
        )}
        {lines > LINES_IN_SIGHT && <p className="text-warn">The command has {lines} lines. Scroll to see all of it.</p>}
        {approval.diff && <DiffView diff={approval.diff} />}
      </Card>
    </div>
  );
}

function DenyNote({ approval }: { approval: Approval }) {
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.focus(), []);

  function onSubmit(event: FormEvent) {
    event.preventDefault();
    answer(approval, { decision: 'deny', note: field.current?.value.trim() || undefined });
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== 'Escape') return;
    event.preventDefault();
    denying.set(null);
    focusComposer();
  }

  return (
    <form onSubmit={onSubmit} className="flex flex-1 gap-2">
      <input
        ref={field}
        aria-label="Note for the agent"
        placeholder="What to do instead (optional). Enter denies; esc goes back."
        onKeyDown={onKeyDown}
        className="field flex-1"
      />
      <Button type="submit" look="danger">
        Deny
      </Button>
    </form>
  );
}

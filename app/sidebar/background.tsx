import { type Delegate, standingOf } from '../../lib/delegates.ts';
import { plural } from '../../lib/format.ts';
import type { ThreadSummary } from '../../lib/thread.ts';
import { openDialog } from '../client/dialogs.ts';
import { navigate, route } from '../client/navigation.ts';
import { request } from '../client/socket.ts';
import { useStore } from '../client/store.ts';
import { threadList } from '../client/thread-lists.ts';
import { showError } from '../client/toasts.ts';
import { STATUSES } from '../ui/status.ts';
import { TEXT_TONES } from '../ui/tone.ts';
import { SidebarHeading } from './heading.tsx';

/** The delegates of the listed threads that are running or waiting for review. */
export function Background() {
  const threads = useStore(threadList).threads?.filter(({ delegates }) => delegates.length > 0) ?? [];
  if (threads.length === 0) return null;
  return (
    <section aria-label="Background" className="max-h-[40%] shrink-0 overflow-y-auto border-t border-line px-1 pb-1">
      <SidebarHeading>Background</SidebarHeading>
      <ul>
        {threads.flatMap((thread) =>
          thread.delegates.map((delegate) => <Item key={delegate.id} thread={thread} delegate={delegate} />),
        )}
      </ul>
    </section>
  );
}

function Item({ thread, delegate }: { thread: ThreadSummary; delegate: Delegate }) {
  const { id, task, status, steps, activity } = delegate;
  const running = status === 'running';
  const { mark, tone } = STATUSES[status];
  const progress =
    running && steps > 0 ? [plural(steps, 'step'), activity].filter(Boolean).join(' · ') : standingOf(delegate);
  const open = () => {
    if (route.get().thread !== thread.id || route.get().view) navigate({ thread: thread.id });
    openDialog(running ? { type: 'transcript', agent: id, title: task } : { type: 'review', delegate: id });
  };
  const cancel = () =>
    request('send', { folder: thread.folder, thread: thread.id, text: `/tasks cancel ${id}` }).catch(showError);
  return (
    <li data-delegate={status} className="flex rounded hover:bg-raised">
      <button
        type="button"
        data-stop
        title={task}
        onClick={open}
        className="flex min-w-0 flex-1 gap-[1ch] rounded px-2 py-0.5 text-left -outline-offset-1"
      >
        <span aria-hidden className={`w-[1ch] shrink-0 ${TEXT_TONES[tone]}`}>
          {running ? '◐' : mark}
        </span>
        <span className="min-w-0">
          <span className="block truncate">{task}</span>
          <span className="block truncate text-xs/5 text-dim">{progress}</span>
        </span>
      </button>
      {running && (
        <button
          type="button"
          title="Cancel"
          aria-label={`Cancel ${task}`}
          onClick={cancel}
          className="w-6 shrink-0 text-dim hover:text-ink"
        >
          ×
        </button>
      )}
    </li>
  );
}

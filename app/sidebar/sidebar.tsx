import { useEffect, useState } from 'react';
import { openDialog } from '../client/dialogs.ts';
import { linkTo, route } from '../client/navigation.ts';
import { server, startNewThread, tilde, useFolder } from '../client/session.ts';
import { whenOnline } from '../client/socket.ts';
import { useSelected, useStore } from '../client/store.ts';
import { loadThreads, threadList } from '../client/thread-lists.ts';
import { showError } from '../client/toasts.ts';
import { moveBetweenStops } from '../ui/arrow-keys.ts';
import { Button } from '../ui/button.tsx';
import { Background } from './background.tsx';
import { SidebarHeading } from './heading.tsx';
import { ThreadItem } from './thread-item.tsx';

const ITEM = 'rounded px-2 py-0.5 text-left hover:bg-raised';

export function Sidebar() {
  const folder = useFolder();
  const here = useStore(route);
  const [archived, setArchived] = useState(false);
  useEffect(() => {
    if (folder) return whenOnline(() => loadThreads(folder, archived).catch(showError));
  }, [folder, archived]);

  return (
    <nav aria-label="Threads" onKeyDown={moveBetweenStops} className="flex h-full flex-col bg-panel">
      <button
        type="button"
        data-stop
        title={folder}
        onClick={() => openDialog({ type: 'folder' })}
        className="flex h-8 shrink-0 items-center gap-[1ch] border-b border-line px-3 font-bold -outline-offset-2 hover:bg-raised"
      >
        <span className="sr-only">Folder: </span>
        <span className="truncate">{tilde(folder).split('/').at(-1) || folder}</span>
        <span aria-hidden className="text-dim">
          ▾
        </span>
      </button>
      <div className="flex flex-col p-1">
        <Button look="quiet" className={ITEM} onClick={() => startNewThread()}>
          + New thread
        </Button>
        <Button look="quiet" className={ITEM} onClick={() => openDialog({ type: 'search' })}>
          ⌕ Search
        </Button>
      </div>
      <div className="relative min-h-0 flex-1 overflow-y-auto px-1">
        <Threads />
        <Elsewhere folder={folder} />
      </div>
      <Background />
      <div className="flex flex-wrap gap-x-[2ch] border-t border-line px-3 py-1 text-xs/5">
        {['Usage', 'Settings'].map((name) => (
          <a
            key={name}
            {...linkTo({ ...here, view: name.toLowerCase() })}
            data-stop
            className="text-dim hover:text-ink"
          >
            {name}
          </a>
        ))}
        <Button
          look="quiet"
          aria-pressed={archived}
          className="aria-pressed:text-accent"
          onClick={() => setArchived(!archived)}
        >
          Archived
        </Button>
      </div>
    </nav>
  );
}

function Threads() {
  const { folder, archived, threads, more } = useStore(threadList);
  const current = useSelected(route, ({ thread }) => thread);
  const showOlder = () => loadThreads(folder, archived, threads?.at(-1)?.updatedAt).catch(showError);
  return (
    <>
      <SidebarHeading>{archived ? 'Archived' : 'Threads'}</SidebarHeading>
      {!threads?.length && (
        <p className="px-2 text-dim">
          {!threads ? 'Loading…' : archived ? 'Nothing is archived.' : 'None yet. A message starts one.'}
        </p>
      )}
      <ul>
        {threads?.map((thread) => (
          <ThreadItem key={thread.id} thread={thread} current={thread.id === current} />
        ))}
      </ul>
      {more && (
        <Button look="quiet" className={ITEM} onClick={showOlder}>
          Older…
        </Button>
      )}
    </>
  );
}

function Elsewhere({ folder }: { folder: string }) {
  const others = useStore(server)?.active.filter((thread) => thread.folder !== folder) ?? [];
  if (others.length === 0) return null;
  return (
    <>
      <SidebarHeading>Other folders</SidebarHeading>
      <ul>
        {others.map((thread) => (
          <ThreadItem key={thread.id} thread={thread} current={false} />
        ))}
      </ul>
    </>
  );
}

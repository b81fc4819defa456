import { describeChanges, type Listed, listed } from '../../lib/changes.ts';
import type { EventOf, ThreadEvent } from '../../lib/events.ts';
import { pathWord } from '../../lib/words.ts';
import { FileList, LineCounts } from '../changes/file-list.tsx';
import { FilesLeftAlone, RestoredFiles } from '../changes/restoration.tsx';
import { openDialog } from '../client/dialogs.ts';
import { send } from '../client/send.ts';
import { currentThread, useSession } from '../client/session.ts';
import { showError } from '../client/toasts.ts';
import { useRequest } from '../client/use-request.ts';
import { useView } from '../transcript/context.ts';
import { Button } from '../ui/button.tsx';
import { Card } from '../ui/card.tsx';
import { Line } from '../ui/line.tsx';

function UndoButton({ args, label, children = 'undo' }: { args: string; label: string; children?: string }) {
  return (
    <Button look="inline" aria-label={label} onClick={() => openDialog({ type: 'undo', args })}>
      {children}
    </Button>
  );
}

const UndoFile = ({ turn, path }: { turn: number; path: string }) => (
  <UndoButton args={`${turn} ${pathWord(path)}`} label={`Undo ${path}`} />
);

/** The latest undo or redo that reached into the turn. */
function useRestored(turn: number | undefined): EventOf<'restored'> | undefined {
  const concerns = (event: ThreadEvent): event is EventOf<'restored'> =>
    event.type === 'restored' && event.turns.includes(turn ?? 0);
  return useView(({ events }) => events.findLast(concerns));
}

const isUndone = (restored: EventOf<'restored'> | undefined, path?: string) =>
  restored?.direction === 'undo' && (restored.path === undefined || restored.path === path);

/** What a turn, or the accepting of a delegate's result, changed. */
export function Changes({ name, turn, changes, unlisted }: Listed & { name: string; turn: number }) {
  const restored = useRestored(turn);
  const undone = isUndone(restored);
  const subject = describeChanges(changes, unlisted);
  return (
    <Line
      mark="±"
      name={name}
      subject={Number.isInteger(turn) ? `${subject} in turn ${turn}` : subject}
      detail={undone ? 'undone' : <LineCounts changes={changes} />}
      actions={!undone && <UndoButton args={`${turn}`} label={`Undo ${subject}`} />}
    >
      <StandingChanges key={restored?.seq} turn={turn} />
    </Line>
  );
}

function StandingChanges({ turn }: { turn: number }) {
  const thread = useSession(() => currentThread()?.id);
  const { value: files, error } = useRequest('turn.diff', thread ? { thread, turn } : null);
  if (!files) return <p className={error ? 'text-bad' : 'text-dim'}>{error ?? 'Loading…'}</p>;
  return (
    <>
      {files.length === 0 && <p className="text-dim">These changes have been undone, or are too old to be kept.</p>}
      <FileList {...listed(files)} actionsOf={({ path }) => <UndoFile turn={turn} path={path} />} />
      <UndoButton args={`--since ${turn}`} label="Go back to before this turn">
        Go back to before this turn…
      </UndoButton>
    </>
  );
}

/** On a `write` or `edit`, once its turn has ended. */
export function UndoWrite({ result, path }: { result: EventOf<'tool.result'>; path: string }) {
  const ended = useView(({ events }) =>
    events.find((event): event is EventOf<'turn.ended'> => event.type === 'turn.ended' && event.seq > result.seq),
  );
  const folder = useSession(() => currentThread()?.folder);
  const restored = useRestored(ended?.turn);
  const change = ended?.changes?.find((one) => [one.path, `./${one.path}`, `${folder}/${one.path}`].includes(path));
  return ended && change && !isUndone(restored, change.path) && <UndoFile turn={ended.turn} path={change.path} />;
}

export function Diff({ event }: { event: EventOf<'diff'> }) {
  return (
    <Card label="Diff" title={`Changed by ${event.title}`}>
      <FileList {...event} />
    </Card>
  );
}

export function Restored({ event }: { event: EventOf<'restored'> }) {
  const isLatest = useView(({ events }) => events.findLast(({ type }) => type === 'restored')?.seq === event.seq);
  const redo = isLatest && event.direction === 'undo' && event.files.length > 0 && (
    <Button look="inline" onClick={() => send('/redo').catch(showError)}>
      redo
    </Button>
  );
  return (
    <div data-restored={event.direction}>
      <Line mark={event.direction === 'undo' ? '↶' : '↷'} name={event.direction} subject={event.summary} actions={redo}>
        {event.files.length > 0 && <RestoredFiles {...event} />}
      </Line>
      <FilesLeftAlone {...event} />
    </div>
  );
}

import { describeTurns } from '../../lib/changes.ts';
import { closeDialog, closingFirst } from '../client/dialogs.ts';
import { send } from '../client/send.ts';
import { useThread } from '../client/session.ts';
import { showError } from '../client/toasts.ts';
import { useRequest } from '../client/use-request.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { FilesLeftAlone, RestoredFiles } from './restoration.tsx';

const focusOnMount = (button: HTMLButtonElement | null) => button?.focus();

/** Lists what `/undo` with these arguments would do, and does it once confirmed. */
export function UndoDialog({ args }: { args: string }) {
  const thread = useThread();
  const { value: preview, error } = useRequest('undo.preview', thread && { thread: thread.id, args });
  const possible = preview !== undefined && preview.turns.length > 0;
  const confirm = closingFirst(() => send(`/undo --yes ${preview?.pinnedArgs}`).catch(showError));
  return (
    <Dialog title={possible ? `Undo ${describeTurns(preview.turns)}?` : 'Undo'}>
      <div className="min-h-0 space-y-1.5 overflow-y-auto p-3">
        {error && <p className="text-bad">{error}</p>}
        {!possible && !error && <p className="text-dim">{preview ? 'There is nothing to undo.' : 'Looking…'}</p>}
        {preview && <FilesLeftAlone {...preview} />}
        {preview && <RestoredFiles {...preview} />}
      </div>
      <div className="flex items-baseline gap-2 border-t border-line px-3 py-2">
        {possible && (
          <Button look="primary" ref={focusOnMount} onClick={confirm}>
            Undo
          </Button>
        )}
        <Button onClick={closeDialog}>{possible ? 'Cancel' : 'Close'}</Button>
        {possible && <span className="text-dim">/redo takes it back.</span>}
      </div>
    </Dialog>
  );
}

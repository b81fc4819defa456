import type { ThreadSummary } from '../../lib/thread.ts';
import { closeDialog, closingFirst } from '../client/dialogs.ts';
import { request } from '../client/socket.ts';
import { showError } from '../client/toasts.ts';
import { titleOf } from '../sidebar/thread-item.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';

export function DeleteThread({ thread }: { thread: ThreadSummary }) {
  return (
    <Dialog title="Delete this thread?">
      <div className="space-y-3 p-3">
        <p>“{titleOf(thread)}” will be gone for good. The files in its folder stay as they are.</p>
        <div className="flex gap-2">
          <Button data-autofocus onClick={closeDialog}>
            Keep it
          </Button>
          <Button
            look="danger"
            onClick={closingFirst(() => request('thread.delete', { thread: thread.id }).catch(showError))}
          >
            Delete
          </Button>
        </div>
      </div>
    </Dialog>
  );
}

import type { PageAction } from '../../lib/commands.ts';
import type { Params } from '../../lib/protocol.ts';
import { openDialog } from './dialogs.ts';
import { navigate, route } from './navigation.ts';
import { focusComposer } from './panes.ts';
import { currentFolder, newThreadOptions, startNewThread } from './session.ts';
import { request } from './socket.ts';
import { createStore } from './store.ts';

export type Attachment = NonNullable<Params<'send'>['attachments']>[number];

/** The first message of a new thread, until the server has named the thread. */
let starting: Promise<unknown> | undefined;

const sent = createStore(0);

export const onSend = sent.subscribe;

/** Sends a prompt or a slash command to the thread on screen, as if it had been typed. */
export async function send(text: string, attachments?: Attachment[]): Promise<void> {
  sent.update((count) => count + 1);
  // A card's button that kept the focus would send again on the next Enter.
  if (document.activeElement?.closest('main [role=log]')) focusComposer();
  if (starting) await starting.catch(() => {});
  const from = route.get();
  const { thread } = from;
  const options = thread ? undefined : newThreadOptions.get();
  const sending = request('send', { folder: currentFolder(), thread, options, text, attachments }).then((reply) => {
    if (!thread) newThreadOptions.set({});
    if (route.get() === from) navigate({ thread: reply.thread }, { replace: true });
    if (reply.page) perform(reply.page);
  });
  if (!thread) {
    starting = sending.finally(() => {
      starting = undefined;
    });
  }
  await (starting ?? sending);
}

function perform(action: PageAction) {
  switch (action.type) {
    case 'open':
      return action.thread ? navigate({ thread: action.thread }) : startNewThread();
    case 'show':
      return openDialog({ type: 'search' });
    case 'undo':
      return openDialog(action);
    case 'download': {
      const href = URL.createObjectURL(new Blob([action.text], { type: 'application/octet-stream' }));
      Object.assign(document.createElement('a'), { href, download: action.name }).click();
      URL.revokeObjectURL(href);
    }
  }
}

// What is in the composer. Each thread keeps its own, and the text outlasts a reload.

import { route } from '../client/navigation.ts';
import { focusComposer } from '../client/panes.ts';
import type { Attachment } from '../client/send.ts';
import { currentFolder } from '../client/session.ts';
import { load, save } from '../client/storage.ts';
import { createStore } from '../client/store.ts';
import { showToast } from '../client/toasts.ts';

const MOST_MEGABYTES = 20;

export interface Draft {
  text: string;
  attachments: Attachment[];
}

const drafts = new Map<string, Draft>();
export const draftsChanged = createStore(0);

export const draftKey = (): string => `draft.${route.get().thread ?? currentFolder()}`;

export function draftAt(key: string): Draft {
  const draft = drafts.get(key) ?? { text: load(key, ''), attachments: [] };
  drafts.set(key, draft);
  return draft;
}

export function changeDraft(changes: Partial<Draft>, key = draftKey()): void {
  drafts.set(key, { ...draftAt(key), ...changes });
  if (changes.text !== undefined) save(key, changes.text || undefined);
  draftsChanged.update((count) => count + 1);
}

/** Adds terminal text to the draft, fenced so that the agent can tell it from the user's words. */
export function quoteInDraft(quoted: string): void {
  if (!quoted.trim()) {
    showToast('Select some text in the terminal first.');
    return;
  }
  const longestRun = (quoted.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  const before = draftAt(draftKey()).text.trimEnd();
  changeDraft({ text: `${before && `${before}\n`}${fence}\n${quoted.trimEnd()}\n${fence}\n` });
  focusComposer();
}

export async function attach(files: File[]): Promise<void> {
  const key = draftKey();
  for (const file of files) {
    const held = draftAt(key).attachments.reduce((bytes, { data }) => bytes + data.length * 0.75, 0);
    if (held + file.size > MOST_MEGABYTES * 2 ** 20) {
      const advice = 'Put it in the folder and name it with @ instead.';
      showToast(`${file.name} does not fit: a message holds ${MOST_MEGABYTES} MB of files. ${advice}`, 'error');
      continue;
    }
    const data = await base64Of(file).catch(() => undefined);
    if (data === undefined) showToast(`${file.name} could not be read. Drop files, not folders.`, 'error');
    else changeDraft({ attachments: [...draftAt(key).attachments, { name: file.name, data }] }, key);
  }
}

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(';base64,')[1] ?? '');
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

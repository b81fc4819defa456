import { useState } from 'react';
import { messageOf } from '../../lib/errors.ts';
import { closingFirst } from '../client/dialogs.ts';
import { focusComposer } from '../client/panes.ts';
import { currentFolder, greet, server, startNewThread, tilde } from '../client/session.ts';
import { request } from '../client/socket.ts';
import { useRequest } from '../client/use-request.ts';
import type { Option } from '../ui/option-list.tsx';
import { matching, Picker } from '../ui/picker.tsx';

const MOST_CHILDREN = 200;

export function FolderPicker() {
  const [query, setQuery] = useState('');
  const [failure, setFailure] = useState<{ query: string; message: string }>();
  const isPath = /^[~/]/.test(query);
  const parent = query.slice(0, query.lastIndexOf('/') + 1) || '~/';
  const partial = query.slice(parent.length);
  const { value, error, loading } = useRequest('folder.browse', isPath ? { path: parent } : null);

  async function open(path: string) {
    try {
      const opened = await request('folder.open', { path });
      closingFirst(focusComposer)();
      startNewThread(opened.path);
      await greet();
    } catch (error) {
      setFailure({ query, message: messageOf(error) });
    }
  }

  const children = (value?.children ?? [])
    .filter((name) => name.toLowerCase().startsWith(partial.toLowerCase()) && name !== partial)
    .slice(0, MOST_CHILDREN)
    .map((name): Option => ({ group: 'Go into', label: `${name}/`, choose: () => setQuery(`${parent}${name}/`) }));
  const openTyped = { label: `Open ${query}`, choose: () => open(query) };
  const unfinished = partial && children.length > 0 && !value?.children.includes(partial);
  const recent = (server.get()?.folders ?? []).map((folder) => ({
    group: 'Recent',
    label: tilde(folder),
    checked: folder === currentFolder(),
    choose: () => open(folder),
  }));
  const above = `${tilde(currentFolder().replace(/\/[^/]*$/, ''))}/`;
  const browse = { group: 'Elsewhere', label: 'Browse…', choose: () => setQuery(above) };

  return (
    <Picker
      title="Open a folder"
      placeholder="A recent folder's name, or a path from ~ or /"
      query={query}
      onQuery={setQuery}
      loading={loading}
      options={isPath ? [...(unfinished ? [] : [openTyped]), ...children] : [...matching(recent, query), browse]}
      footer={failure?.query === query ? failure.message : error}
    />
  );
}

import { type FormEvent, useState } from 'react';
import { messageOf } from '../../lib/errors.ts';
import { focusComposer, keyFieldRef } from '../client/panes.ts';
import { setConnection } from '../client/session.ts';
import { request } from '../client/socket.ts';
import { showToast } from '../client/toasts.ts';
import { Button } from '../ui/button.tsx';

/** Takes a key, a local server's address or both. The server tries them before it keeps them. */
export function ConnectForm() {
  const [trying, setTrying] = useState(false);
  const [failure, setFailure] = useState('');

  async function onSubmit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = event.currentTarget;
    const [key, url] = ['key', 'url'].map((name) => String(new FormData(form).get(name)).trim() || undefined);
    if (!key && !url) return setFailure('Give a key or an address.');
    setFailure('');
    setTrying(true);
    try {
      setConnection(await request('connect', { key, url }));
      form.reset();
      showToast('Connected.');
      focusComposer();
    } catch (error) {
      setFailure(messageOf(error));
    }
    setTrying(false);
  }

  return (
    <form onSubmit={onSubmit} className="max-w-[70ch] space-y-2">
      <label className="flex flex-col">
        Anthropic API key
        <input
          ref={keyFieldRef}
          name="key"
          type="password"
          autoComplete="off"
          placeholder="sk-ant-…"
          className="field"
        />
      </label>
      <label className="flex flex-col">
        Or the address of a compatible server, such as Ollama
        <input name="url" spellCheck={false} placeholder="http://localhost:11434" className="field" />
      </label>
      <div className="flex items-baseline gap-3">
        <Button type="submit" look="primary" disabled={trying}>
          {trying ? 'Trying…' : 'Connect'}
        </Button>
        <p role="alert" className="text-bad">
          {failure}
        </p>
      </div>
    </form>
  );
}

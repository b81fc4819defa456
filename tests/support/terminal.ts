import { spawnSync } from 'node:child_process';
import { SerializeAddon } from '@xterm/addon-serialize';
import { Unicode11Addon } from '@xterm/addon-unicode11';
import xterm from '@xterm/headless';
import { expect } from 'vitest';
import { decodeFrame, encodeFrame, SCROLLBACK_LINES } from '../../lib/terminal.ts';

export const PATIENTLY = { timeout: 40_000, interval: 20 };

export function newXterm(size = {}) {
  const term = new xterm.Terminal({ ...size, scrollback: SCROLLBACK_LINES, allowProposedApi: true, logLevel: 'off' });
  const serializer = new SerializeAddon();
  term.loadAddon(serializer);
  term.loadAddon(new Unicode11Addon());
  term.unicode.activeVersion = '11';
  return Object.assign(term, { serialize: () => serializer.serialize() });
}

/** Shows one of the server's terminals in a new tab, as the page does: the folder's first, unless `id` is given. */
export async function showTerminal(app, id?: number) {
  const tab = await app.connect();
  id ??= (await tab.request('terminal.list', { folder: app.folder }))[0].id;
  const term = newXterm();
  let offset = 0;

  const view = {
    id,
    tab,
    term,
    received: 0,
    /** A frozen tab acknowledges nothing. */
    frozen: false,
    thaw() {
      view.frozen = false;
      tab.socket.send(encodeFrame({ kind: 'ack', id, offset }));
    },
    type: (keys: string) => tab.socket.send(encodeFrame({ kind: 'data', id, bytes: Buffer.from(keys) })),
    text() {
      const { active } = term.buffer;
      const lines = Array.from({ length: active.length }, (_, row) => active.getLine(row).translateToString(true));
      return lines.join('\n').trimEnd();
    },
    shows: (pattern: string | RegExp) => expect.poll(view.text, PATIENTLY).toMatch(pattern),
  };

  tab.socket.on('message', (data, isBinary) => {
    if (isBinary) {
      const { bytes } = decodeFrame(data);
      view.received += bytes.length;
      offset += bytes.length;
      const drawn = offset;
      return term.write(bytes, () => view.frozen || tab.socket.send(encodeFrame({ kind: 'ack', id, offset: drawn })));
    }
    const message = JSON.parse(data);
    if (message.type === 'terminal.screen') term.write('\x1bc');
    if (message.size) term.write('', () => term.resize(message.size.cols, message.size.rows));
    if (message.type !== 'terminal.screen') return;
    offset = message.offset;
    term.write(message.text);
  });
  await tab.request('terminal.attach', { id });
  return view;
}

export function isAlive(pid: number) {
  const { stdout } = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' });
  return /^\s*[^Z\s]/.test(stdout);
}

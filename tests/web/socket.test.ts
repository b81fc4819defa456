import { once } from 'node:events';
import { expect, test } from 'vitest';
import { applyToView, cursorOf, EMPTY_VIEW } from '../../lib/view.ts';
import { call, gate, steps } from '../support/scripted-model.ts';
import { servedApp } from '../support/served-app.ts';

const STORY = 'Once upon a time 😀 there was a rook. '.repeat(12);
const isOfTranscript = ({ type }) => ['transcript', 'event', 'live'].includes(type);
const viewOf = (tab, from = EMPTY_VIEW) => tab.messages.filter(isOfTranscript).reduce(applyToView, from);
const prompts = (tab) => tab.events.filter(({ type }) => type === 'user').map(({ text }) => text);

async function watching(app, thread, after?: number) {
  const tab = await app.connect();
  await tab.request('watch', { thread, agent: 'main', after });
  return tab;
}

test('twenty tabs on one thread all stream, and one that joins mid-message gets the text so far', async () => {
  const [start, resume] = [gate(), gate()];
  const app = await servedApp({
    respond: () => start.then(() => ({ text: STORY, chunkMs: 1, silentAfter: 12, resume })),
  });
  const thread = await (await app.connect()).send('a story');
  const tabs = await Promise.all(Array.from({ length: 20 }, () => watching(app, thread)));
  start.open();
  const soFar = [...STORY].slice(0, 120).join('');
  for (const tab of tabs) await tab.waitFor(() => viewOf(tab).live.text === soFar);
  const late = await watching(app, thread);
  expect(viewOf(late)).toEqual(viewOf(tabs[0]));
  resume.open();
  await late.event('turn.ended');
  for (const tab of tabs) {
    await tab.event('turn.ended');
    expect(viewOf(tab)).toEqual(viewOf(late));
  }
});

test('a tab that reconnects at any moment shows what one that stayed shows', async () => {
  const step = { thinking: 'Hm, and then?', text: STORY, calls: [call('read', { path: 'a.txt' })], chunkMs: 1 };
  const app = await servedApp({ files: { 'a.txt': 'a\n' }, respond: steps(...Array(15).fill(step), 'The end.') });
  const stayed = await app.connect();
  const thread = await stayed.send('go');
  let view = EMPTY_VIEW;
  for (let visit = 0; view.events.at(-1)?.type !== 'turn.ended'; visit++) {
    const tab = await watching(app, thread, cursorOf(view));
    for (let wait = 0; wait < visit % 5; wait++) await tab.request('settings.get');
    tab.close();
    view = viewOf(tab, view);
    expect(`${STORY}|The end.`.split('|').some((text) => text.startsWith(view.live.text))).toBe(true);
  }
  await stayed.event('turn.ended');
  expect(view).toEqual(viewOf(stayed));
});

test('a request sent again acts once: from another socket, and after a crash', async () => {
  const app = await servedApp();
  const params = { folder: app.folder, text: 'only once' };
  const tabs = [await app.connect(), await app.connect()];
  const [first, second] = await Promise.all(tabs.map((tab) => tab.request('send', params, 'same-id')));
  expect(second).toEqual(first);
  await (await watching(app, first.thread)).event('turn.ended');
  await app.restart('SIGKILL');
  const tab = await watching(app, first.thread);
  expect(await tab.request('send', params, 'same-id')).toEqual(first);
  expect(prompts(tab)).toEqual(['only once']);
  expect((await tab.request('threads.list', { folder: app.folder })).threads).toHaveLength(1);
});

test('bad messages get a clear error, and the socket goes on', async () => {
  const app = await servedApp();
  const tab = await app.connect();
  const bad = ['{', 'null', '[]', '{"id":1}', Buffer.from([9]), Buffer.alloc(13, 255), '['.repeat(100_000)];
  for (const message of bad) tab.socket.send(message);
  await expect(tab.request('constructor')).rejects.toThrow('There is no request "constructor".');
  expect(tab.messages.filter(({ id }) => id === null)).toHaveLength(bad.length);
  await expect(tab.request('send', { folder: 3 })).rejects.toThrow(/folder: .*expected string.*; text: /);
  await expect(tab.request('watch', { thread: 'nope', agent: 'main' })).rejects.toThrow('no thread nope');
  await expect(tab.request('send', { folder: '/no/such', text: 'hi' })).rejects.toThrow('/no/such');
  await expect(tab.request('terminal.resize', { id: 1, size: { cols: 1e9, rows: 0 } })).rejects.toThrow('size.cols');

  const broken = await app.connect();
  broken.socket.send(Buffer.from([0xff]), { binary: false });
  expect((await once(broken.socket, 'close'))[0]).toBe(1007);
  expect(await tab.request('hello')).toMatchObject({ folder: app.folder, banner: null });
});

test('a long transcript comes a page at a time, and a long result whole on request', async () => {
  const reads = Array.from({ length: 250 }, () => call('read', { path: 'a.txt' }));
  const app = await servedApp({
    files: { 'a.txt': 'a\n', 'long.txt': 'a line of text\n'.repeat(1000) },
    respond: steps(reads, call('read', { path: 'long.txt' }), 'Done.'),
  });
  const stayed = await app.connect();
  const thread = await stayed.send('read');
  await stayed.event('turn.ended');

  const tab = await watching(app, thread, 1);
  const { events, more, continues } = await tab.waitFor(({ type }) => type === 'transcript');
  expect({ length: events.length, more, continues }).toEqual({ length: 200, more: true, continues: false });
  const older = await tab.request('older', { thread, agent: 'main', before: events[0].seq });
  expect(older.more).toBe(false);
  expect([...older.events, ...events].map(({ seq }) => seq)).toEqual(
    Array.from({ length: events.at(-1).seq }, (_, index) => index + 1),
  );

  const short = events.find((event) => event.shortened);
  const whole = await tab.request('event', { thread, agent: 'main', seq: short.seq });
  expect(short.text).toHaveLength(4000);
  expect(whole.text.match(/a line of text/g)).toHaveLength(1000);
});

test('work goes on with no tab, and an approval is answered once, from any tab', async () => {
  const app = await servedApp({ respond: steps(call('write', { path: 'new.txt', content: 'x' }), 'Written.') });
  const first = await app.connect();
  const thread = await first.send('write');
  first.close();
  const [a, b] = [await watching(app, thread), await watching(app, thread)];
  const { approval } = await a.event('approval.asked');
  expect((await b.request('hello')).active).toMatchObject([{ id: thread, status: 'waiting' }]);
  await a.request('answer', { thread, approval: approval.id, decision: 'once' });
  await b.request('answer', { thread, approval: approval.id, decision: 'deny' }).catch(() => {});
  await b.waitFor(({ summary }) => summary?.status === 'complete');
  expect(b.events.filter(({ type }) => type === 'approval.settled')).toMatchObject([{ answer: { decision: 'once' } }]);
});

test.each(['SIGTERM', 'SIGKILL'])('a turn cut off by %s is interrupted, and the thread goes on', async (signal) => {
  const app = await servedApp({ respond: () => gate() });
  const thread = await (await app.connect()).send('first');
  await app.model.waitFor(() => true);
  await app.restart(signal);
  app.model.respond = () => 'Back.';
  const tab = await watching(app, thread);
  expect(await tab.event('turn.ended')).toMatchObject({ status: 'interrupted' });
  await tab.send('second', { thread });
  expect(await tab.event('turn.ended', ({ turn }) => turn === 2)).toMatchObject({ status: 'complete' });
  expect(prompts(tab)).toEqual(['first', 'second']);
});

test('what `rookery run` does shows in open tabs, which can stop it, and so does its crash', async () => {
  const app = await servedApp({ respond: () => gate() });
  const tab = await app.connect();
  const running = (title) => tab.waitFor(({ summary }) => summary?.title === title && summary.status === 'running');

  const stopped = app.launch(['run', 'to be stopped']);
  await tab.request('stop', { thread: (await running('to be stopped')).summary.id });
  expect((await stopped.done).code).toBe(130);

  const killed = app.launch(['run', 'to be killed']);
  const { id } = (await running('to be killed')).summary;
  killed.kill('SIGKILL');
  await tab.waitFor(({ summary }) => summary?.id === id && summary.status === 'interrupted');
});

test('every tab hears of a thread that is archived or deleted', async () => {
  const app = await servedApp();
  const [tab, other] = [await app.connect(), await app.connect()];
  const thread = await tab.send('about pelicans');
  await tab.event('turn.ended');
  expect((await tab.request('threads.search', { query: 'pelic' })).hits).toMatchObject([{ thread: { id: thread } }]);
  await tab.request('thread.archive', { thread, archived: true });
  await other.waitFor(({ summary }) => summary?.archived);
  await tab.request('thread.delete', { thread });
  await other.waitFor(({ type }) => type === 'deleted');
  expect((await tab.request('threads.list', { folder: app.folder, archived: true })).threads).toEqual([]);
});

test('a tab that stops reading is cut off, and the others stream on', async () => {
  const big = { text: 'x'.repeat(4_000_000) };
  const app = await servedApp({ respond: () => big });
  const tab = await app.connect();
  const thread = await tab.send('big');
  await tab.event('turn.ended');
  const stuck = await app.connect();
  const closed = once(stuck.socket, 'close');
  stuck.socket.pause();
  for (let copy = 0; copy < 20; copy++) void stuck.request('watch', { thread, agent: 'main' });
  // Its ping fails once the server has dropped it.
  const pings = setInterval(() => stuck.socket.ping(), 50);
  await closed.finally(() => clearInterval(pings));
  expect(await tab.request('hello')).toMatchObject({ folder: app.folder });
});

test('after Stop in the middle of a reply, a tab that stayed and a new one show the same', async () => {
  const app = await servedApp({ respond: () => ({ text: STORY, chunkLength: 9, silentAfter: 5 }) });
  const tab = await app.connect();
  const thread = await tab.send('a story');
  await tab.waitFor(() => viewOf(tab).live.text);
  await tab.request('stop', { thread });
  expect(await tab.event('turn.ended')).toMatchObject({ status: 'interrupted' });
  expect(viewOf(tab).live.text).toBe('');
  expect(viewOf(await watching(app, thread))).toEqual(viewOf(tab));
});

test('a server that is on no terminal, as under nohup, outlives a hang-up', async () => {
  const app = await servedApp();
  app.server.kill('SIGHUP');
  const tab = await app.connect();
  await tab.send('still there?');
  expect(await tab.event('turn.ended')).toMatchObject({ status: 'complete' });
});

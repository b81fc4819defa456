import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import WebSocket from 'ws';

export async function connectTab({ port, token, folder }) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/ws`, ['rookery', token], { origin: `http://127.0.0.1:${port}` });
  const waiters = new Set();

  const tab = {
    socket,
    /** Every JSON message so far. */
    messages: [],
    /** The first message, past or future, that `matches`. */
    waitFor(matches) {
      return new Promise((resolve) => {
        const past = tab.messages.find(matches);
        if (past) resolve(past);
        else waiters.add({ matches, resolve });
      });
    },
    async request(method, params = {}, id = randomUUID()) {
      const answered = new Promise((resolve) => waiters.add({ matches: (message) => message.id === id, resolve }));
      socket.send(JSON.stringify({ id, method, params }));
      const response = await answered;
      if (response.type === 'failure') throw new Error(response.message);
      return response.value;
    },
    /** Sends a prompt or a command, watches its thread's main transcript, and gives the thread's id. */
    async send(text, params = {}) {
      const { thread } = await tab.request('send', { folder, text, ...params });
      if (!params.thread) await tab.request('watch', { thread, agent: 'main' });
      return thread;
    },
    /** The first event of that type in a watched transcript, past or future, that `matches`. */
    async event(type, matches = () => true) {
      const find = (message) => eventsIn(message).find((event) => event.type === type && matches(event));
      return find(await tab.waitFor(find));
    },
    get events() {
      return tab.messages.flatMap(eventsIn);
    },
    close: () => socket.terminate(),
  };

  socket.on('message', (data, isBinary) => {
    if (isBinary) return;
    const message = JSON.parse(data);
    tab.messages.push(message);
    for (const waiter of waiters) {
      if (!waiter.matches(message)) continue;
      waiters.delete(waiter);
      waiter.resolve(message);
    }
  });
  await once(socket, 'open');
  // A server that is killed resets its sockets.
  socket.on('error', () => {});
  return tab;
}

const eventsIn = (message) => (message.type === 'event' ? [message.event] : (message.events ?? []));

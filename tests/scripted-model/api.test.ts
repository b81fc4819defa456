import Anthropic from '@anthropic-ai/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { call, gate, startModel, steps } from '../support/model/index.js';

const user = (content) => ({ role: 'user', content });
const assistant = (content) => ({ role: 'assistant', content });
const use = { type: 'tool_use', id: 'a', name: 'read', input: {} };
const result = { type: 'tool_result', tool_use_id: 'a', content: 'ok' };
const marked = { type: 'text', text: 'x', cache_control: { type: 'ephemeral' } };

async function connect(respond, options = {}) {
  const model = await startModel({ respond, ...options });
  onTestFinished(() => model.close());
  const client = new Anthropic({ baseURL: model.url, apiKey: 'sk-test', maxRetries: 0 });
  const ask = (body = {}) =>
    client.messages
      .stream({ model: 'claude-sonnet-5-6', max_tokens: 99, messages: [user('hi')], ...body })
      .finalMessage();
  return { model, client, ask };
}

test('the SDK reads a streamed reply, and the script sees the results of its calls', async () => {
  const first = { thinking: 'hm', text: 'Reading 😀', calls: [call('read', { path: 'a' })], chunkLength: 2 };
  const { model, ask } = await connect(steps(first, ({ results }) => `${results[0].input.path}: ${results[0].text}`));
  const { content } = await ask();
  expect(content).toMatchObject([{ thinking: 'hm' }, { text: 'Reading 😀' }, { input: { path: 'a' } }]);
  const messages = [user('hi'), assistant(content), user([{ ...result, tool_use_id: content[2].id }])];
  expect((await ask({ messages })).content).toMatchObject([{ text: 'a: ok' }]);
  expect(model.requests[1]).toMatchObject({ opening: 'hi', step: 1, role: 'helper' });
  await expect(ask({ messages, system: 'edited' })).rejects.toThrow('bound to a different conversation');
  content[0].thinking = 'edited';
  await expect(ask({ messages })).rejects.toThrow('Invalid `signature`');
});

test.each([
  [{ temperature: 0 }, 'temperature'],
  [{ tool_choice: { type: 'any' } }, 'forced'],
  [{ messages: [user('\ud83d')] }, 'surrogate'],
  [{ messages: [user(' ')] }, 'non-empty'],
  [{ messages: [user('a'), assistant('b')] }, 'prefill'],
  [{ messages: [user([result])] }, 'unexpected `tool_use_id`'],
  [{ messages: [user('a'), assistant([use]), user([marked, result])] }, 'without `tool_result`'],
  [{ messages: [user('a'), assistant([use]), user([result]), assistant([use]), user([result])] }, 'unique'],
  [{ messages: [user(Array(5).fill(marked))] }, 'Found 5'],
])('refuses %j', async (body, reason) => {
  const { ask } = await connect(() => 'fine');
  await expect(ask(body)).rejects.toThrow(reason);
});

test('a repeated prefix is read from the cache', async () => {
  const { ask } = await connect(() => 'fine');
  const body = { system: 'word '.repeat(2000), cache_control: { type: 'ephemeral' } };
  const first = (await ask(body)).usage;
  const second = (await ask({ ...body, messages: [user('hi'), assistant('fine'), user('more')] })).usage;
  expect(first.cache_creation_input_tokens).toBeGreaterThan(2500);
  expect(second.cache_read_input_tokens).toBe(first.cache_creation_input_tokens);
});

test('faults reach the client', async () => {
  const { model, ask } = await connect(() => ({ status: 429, headers: { 'retry-after': '3' } }));
  await expect(ask()).rejects.toMatchObject({ status: 429 });
  for (const fault of [{ cutAfter: 2 }, { endAfter: -2 }, { errorAfter: 1 }]) {
    model.respond = () => ({ text: 'lost', ...fault });
    await expect(ask()).rejects.toThrow();
  }
  const resume = gate();
  model.respond = () => ({ text: 'late', silentAfter: 2, resume });
  const answer = ask();
  await model.waitFor((request) => request.index === 4);
  resume.open();
  expect((await answer).content).toMatchObject([{ text: 'late' }]);
});

test('lists models, and checks the key', async () => {
  expect((await (await connect(() => '', { key: 'sk-test' })).client.models.list()).data[0].line).toBe('opus');
  await expect((await connect(() => '', { key: 'other' })).ask()).rejects.toMatchObject({ status: 401 });
});

import { createHash } from 'node:crypto';

export function blocksIn(content) {
  if (typeof content !== 'string') return content ?? [];
  return content ? [{ type: 'text', text: content }] : [];
}

export function textIn(content) {
  const texts = blocksIn(content).filter((block) => block.type === 'text');
  return texts.map((block) => block.text).join('\n');
}

export const digest = (text) => createHash('sha1').update(text).digest('base64url');

export const marksOn = (block) => [block, ...blocksIn(block.content)].filter((part) => part.cache_control).length;

const prompts = new WeakMap();

/**
 * The prompt as the API reads it: tools, system, then messages, a block at a time.
 * Each entry's `prefix` identifies everything up to and including it, wherever the cache marks are.
 */
export function promptOf(body) {
  if (prompts.has(body)) return prompts.get(body);
  const entries = [];
  const add = (block, section, message) => {
    const json = JSON.stringify(block, (key, value) => (key === 'cache_control' ? undefined : value));
    const { prefix = '', bytes = 0 } = entries.at(-1) ?? {};
    entries.push({ block, message, prefix: digest(prefix + section + json), bytes: bytes + Buffer.byteLength(json) });
  };
  for (const tool of body.tools ?? []) add(tool, 'tools', -1);
  for (const block of blocksIn(body.system)) add(block, 'system', -1);
  body.messages.forEach(({ role, content }, index) => {
    for (const block of blocksIn(content)) add(block, role, index);
  });
  prompts.set(body, entries);
  return entries;
}

/** A thinking block's signature names the model, the thought, and the prompt that it answered. */
export const signatureOf = (model, thinking, prefix) => [digest(model), digest(thinking), prefix].join('.');

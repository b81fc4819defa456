import { digest, marksOn, promptOf } from './blocks.js';

const LOOK_BACK_BLOCKS = 20;
const BYTES_PER_TOKEN = 4;

export const tokensIn = (bytes) => Math.ceil(bytes / BYTES_PER_TOKEN);

/** Prompt caching, with entries that never expire. */
export class PromptCache {
  #stored = new Set();

  constructor(minTokens) {
    this.minTokens = minTokens;
  }

  lookUp(body) {
    const prompt = promptOf(body);
    // Changing these invalidates cached messages, but not the tools or the system prompt.
    const settings = digest(JSON.stringify([body.thinking, body.tool_choice]));
    const keyOf = ({ prefix, message }) => body.model + prefix + (message < 0 ? '' : settings);

    const written = [];
    let read = 0;
    prompt.forEach((entry, index) => {
      const marked = marksOn(entry.block) || (body.cache_control && index === prompt.length - 1);
      if (!marked || tokensIn(entry.bytes) < this.minTokens) return;
      written.push(entry);
      const reach = prompt.slice(Math.max(0, index - LOOK_BACK_BLOCKS), index + 1);
      const hit = reach.findLast((earlier) => this.#stored.has(keyOf(earlier)));
      if (hit) read = Math.max(read, tokensIn(hit.bytes));
    });

    const cached = tokensIn(written.at(-1)?.bytes ?? 0);
    return {
      usage: {
        input_tokens: tokensIn(prompt.at(-1).bytes) - cached,
        cache_read_input_tokens: read,
        cache_creation_input_tokens: cached - read,
      },
      store: () => {
        for (const entry of written) this.#stored.add(keyOf(entry));
      },
    };
  }
}

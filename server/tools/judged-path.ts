import type { Agent } from '../agent/agent.ts';
import { realPath } from '../safety/real-path.ts';

const judged = new WeakMap<object, string>();

/** A call's real path, resolved once, so that a link which changes while the user decides cannot redirect it. */
export function judgedPath(input: object, agent: Agent, path: string): string {
  const real = judged.get(input) ?? realPath(agent.run.workspace.root, path);
  judged.set(input, real);
  return real;
}

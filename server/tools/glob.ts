import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import * as z from 'zod/mini';
import { plural } from '../../lib/format.ts';
import type { Agent } from '../agent/agent.ts';
import { shownPath } from '../paths.ts';
import { splitGlob } from '../search/split-glob.ts';
import { judgedPath } from './judged-path.ts';
import { defineTool } from './tool.ts';

const MAX_LISTED = 500;

const input = z.object({ pattern: z.string().check(z.minLength(1)), path: z.optional(z.string()) });

function startOf(call: z.infer<typeof input>, agent: Agent): string {
  const { base } = splitGlob(call.pattern);
  return judgedPath(call, agent, isAbsolute(base) || base.startsWith('~/') ? base : join(call.path ?? '.', base));
}

export const globTool = defineTool({
  name: 'glob',
  description: 'List files by pattern, such as src/**/*.ts. Skips ignored files.',
  input,
  effect: 'reads',
  access: (call, agent) => [{ kind: 'read', path: startOf(call, agent) }],
  async run(call, { agent }) {
    const { listFiles, scopeOf } = await import('../search/scope.ts');
    const { root } = agent.run.workspace;
    const start = startOf(call, agent);
    if (!existsSync(start)) return { text: `No files: ${shownPath(root, start)} does not exist.`, summary: 'no files' };
    const paths = await listFiles(scopeOf({ root, start, glob: splitGlob(call.pattern).glob }), agent.signal);
    if (paths.length === 0) return { text: 'No files match.', summary: 'no files' };
    const listed = firstInOrder(paths, MAX_LISTED).map((path) => shownPath(root, path));
    if (paths.length > MAX_LISTED) listed.push(`… and ${paths.length - MAX_LISTED} more; narrow the pattern`);
    return { text: listed.join('\n'), summary: plural(paths.length, 'file') };
  },
});

/** Sorting 100,000 paths takes as long as finding them; most can be dropped after one comparison. */
function firstInOrder(paths: string[], count: number): string[] {
  let kept: string[] = [];
  let bound: string | undefined;
  for (const path of paths) {
    if (bound !== undefined && path > bound) continue;
    if (kept.push(path) < count * 4) continue;
    kept = kept.sort().slice(0, count);
    bound = kept.at(-1);
  }
  return kept.sort().slice(0, count);
}

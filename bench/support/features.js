// What bench/growth.js times. `app` gives a folder and a script of some size, and `use` does the work.
import { byRole, call, steps } from '../../tests/support/model/index.js';

const range = (length, make) => Array.from({ length }, (_, n) => make(n));
const lines = (count, n) => range(count, (line) => `export const value${n}x${line} = ${line * n};\n`).join('');
const pathOf = (n) => `src/part${n % 37}/file${n}.js`;
const sources = (count) => Object.fromEntries(range(count, (n) => [pathOf(n), lines(20, n)]));
const CHANGE_ALL = call('bash', { command: 'find src -type f -exec sed -i s/const/let/ {} +' });
const PASS = call('verdict', { pass: true, findings: [] });

export const FEATURES = [
  {
    unit: 'calls in a thread',
    size: 100,
    app: (size) => ({
      files: sources(size),
      respond: ({ step, said }) =>
        step < size / 10 && !said.includes('ummar')
          ? range(10, (n) => call('read', { path: pathOf(10 * step + n) }))
          : 'All read.',
    }),
    async use({ say, ask }) {
      await say('Read everything', 'the turn');
      await say('And now?', 'the next turn');
      for (const command of ['/status', '/context', '/cost', '/export json', '/export markdown']) await say(command);
      await ask('threads.search', { query: 'read' });
      await ask('usage', { days: 30 });
      await say('/compact');
      await say('/fork');
    },
  },
  {
    unit: 'changed files',
    size: 300,
    app: (size) => ({ files: sources(size), respond: steps(CHANGE_ALL, 'Changed.') }),
    async use({ say, ask }) {
      await ask('files.complete', { query: 'prt3fl1' });
      await say('Change everything', 'the turn');
      await ask('turn.diff', { turn: 1 });
      for (const command of ['/diff', '/undo --yes', '/redo']) await say(command);
    },
  },
  {
    unit: 'files that a delegate changes',
    size: 300,
    app: (size) => ({ files: sources(size), respond: steps(CHANGE_ALL, 'Changed.') }),
    async use({ say, ask }) {
      const delegate = await say('/delegate Change everything', '/delegate');
      await ask('delegate.diff', { delegate });
      await say(`/tasks accept ${delegate}`, '/tasks accept');
    },
  },
  {
    unit: 'lines in an edited file',
    size: 10_000,
    app: (size) => ({
      files: { 'large.js': lines(size, 1) },
      respond: steps(
        call('read', { path: 'large.js', offset: size - 10 }),
        call('edit', { path: 'large.js', old_string: '00 =', new_string: '00b =', replace_all: true }),
        'Edited.',
      ),
    }),
    async use({ say, ask }) {
      await say('Edit it', 'the turn');
      await ask('file.view', { path: 'large.js', from: 9000 });
      for (const command of ['/diff', '/undo --yes']) await say(command);
    },
  },
  {
    unit: 'turns of a goal',
    size: 10,
    app: (size) => ({
      respond: byRole({
        main({ step }) {
          if (step >= 2 * size - 2) return call('goal_report', { status: 'done', summary: 'Written.' });
          return step % 2 ? 'On we go.' : call('write', { path: pathOf(step), content: lines(20, step) });
        },
        auditor: PASS,
      }),
    }),
    use: ({ say }) => say('/goal --check true Write the files', '/goal'),
  },
  {
    unit: "files in a helper's receipt",
    size: 20,
    app: (size) => ({
      files: sources(size),
      respond: byRole({
        main: steps(
          range(size / 20, (n) =>
            call('task', {
              kind: 'explore',
              description: `part ${n}`,
              prompt: `Read from ${20 * n}.`,
              files: range(20, (file) => pathOf(20 * n + file)),
            }),
          ),
          'Done.',
        ),
        helper({ step, opening }) {
          const paths = range(20, (n) => pathOf(Number(/from (\d+)/.exec(opening)[1]) + n));
          return step
            ? paths.map((path) => `${path}:2 "export const"`).join('\n')
            : paths.map((path) => call('read', { path }));
        },
      }),
    }),
    use: ({ say }) => say('Have them read', 'the turn'),
  },
  {
    unit: 'skills',
    size: 20,
    app: (size) => ({
      files: Object.fromEntries(
        range(size, (n) => [
          `.agents/skills/skill-${n}/SKILL.md`,
          `---\nname: skill-${n}\ndescription: Does job ${n}.\n---\n${lines(100, n)}`,
        ]),
      ),
    }),
    async use({ say, ask }) {
      await ask('commands');
      await say('Hello', 'a turn');
    },
  },
];

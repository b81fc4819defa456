import { pdf } from '../../tests/support/documents.js';
import { byRole, call, inOrder, steps } from '../../tests/support/model/index.js';

const numberedLines = (count) => Array.from({ length: count }, (_, index) => `const line${index + 1} = 0;\n`).join('');

const files = {
  'notes.md': 'Feed the rooks.\n',
  'src/long.js': numberedLines(1500),
  'docs/annual report.pdf': pdf([['Revenue rose.'], ['Costs fell.']]),
};

const readNotes = call('read', { path: 'notes.md' });

/** Says back the last line that it was told. */
const echo = ({ said }) => `You said: ${said.trim().split('\n').at(-1)}`;

export default () => ({ files, respond: echo });

export const noKey = () => ({
  respond: echo,
  model: { key: 'sk-the-right-key-0123' },
  env: { ANTHROPIC_API_KEY: undefined },
});

export const markdown = () => ({
  files,
  respond: steps(
    { thinking: 'Look at the notes first.', calls: [readNotes] },
    call('read', { path: 'src/long.js' }),
    call('read', { path: 'absent.md' }),
    [
      '## Findings',
      '- **Bold**, `code`, and from ~5 to ~7',
      '- See src/long.js:900-901, `gone.md`, [the report](docs/annual%20report.pdf) and [a site](https://example.com/)',
      '| Bird | Count |\n| --- | --: |\n| Rook | 12 |',
      '```js\nconst answer = 42;\n```',
      '```sh\ntouch made-by-paste\n```',
    ].join('\n\n'),
  ),
});

const MARKUP = '<img src="/seen" onerror="window.ran = true"><script>window.ran = true</script>';

export const markup = () => ({
  files: { 'page.html': MARKUP },
  respond: steps(
    call('read', { path: 'page.html' }),
    `${MARKUP}\n\n![chart](http://localhost:1/chart.png) [run](javascript:window.ran=true) The end.`,
  ),
});

export const held = ({ gate }) => ({
  files,
  respond: steps(
    {
      text: 'One two three four five six.',
      calls: [readNotes],
      chunkMs: 1,
      chunkLength: 8,
      silentAfter: 4,
      resume: gate('rest'),
    },
    echo,
  ),
});

export const silent = () => ({
  settings: { silenceSeconds: 1, firstRetrySeconds: 0.05 },
  respond: inOrder(
    { text: 'A false start that is dropped.', chunkMs: 1, silentAfter: 3 },
    { status: 529, error: 'Overloaded', headers: { 'retry-after': '60' } },
  ),
});

export const streaming = ({ gate }) => ({
  files,
  async respond({ step }) {
    if (step === 0) await gate('start');
    if (step === 12) return 'All twelve are done.';
    const text = `Step ${step}:\n\n1. first\n\n2. second\n\n\`\`\`\na\n\nb\n\`\`\`\n\nThat was step ${step}.`;
    return { text, calls: [readNotes], chunkMs: 15, chunkLength: 4 };
  },
});

export const long = () => ({
  files,
  respond: ({ step }) =>
    step < 120 ? { text: `Round ${step}.`, calls: Array(10).fill(readNotes) } : 'That was the last round.',
});

export const working = () => ({
  files: { 'a.js': 'const a = 1;\n' },
  respond: steps(
    call('bash', { command: 'echo started-$((1 + 1)); until [ -e go ]; do sleep 0.1; done' }),
    call('edit', { path: 'a.js', old_string: '1', new_string: '2' }),
    'Finished.',
  ),
});

const touch = (name) => call('bash', { command: `touch ${name}` });

export const approvals = () => ({
  files,
  respond: steps(
    call('write', { path: 'a.js', content: 'const a = 1;\n' }),
    touch('b'),
    touch('c'),
    touch('c'),
    'Finished.',
  ),
});

export const helpers = ({ gate }) => ({
  files,
  settings: { helperDepth: 2 },
  respond: byRole({
    main: steps(
      [
        call('task', { kind: 'general', description: 'Survey', prompt: 'Survey.', files: ['notes.md', 'src/long.js'] }),
        call('task', { kind: 'explore', description: 'Doomed', prompt: 'Fail.' }),
      ],
      'Surveyed.',
    ),
    async helper({ opening, step }) {
      if (opening.includes('Fail.')) return { status: 400, error: 'No good' };
      if (opening.includes('Dig.')) return gate('dug').then(() => 'Nothing below.');
      if (step === 0) return [readNotes, call('task', { kind: 'explore', description: 'Deeper', prompt: 'Dig.' })];
      return 'The rooks need feeding.';
    },
  }),
});

export const askingHelper = () => ({
  respond: byRole({
    main: steps(call('task', { kind: 'general', description: 'Tidy up', prompt: 'Tidy.' }), 'Tidied.'),
    helper: steps(call('write', { path: '../outside.txt', content: 'x\n' }), 'It is tidy.'),
  }),
});

const report = call('goal_report', { status: 'done', summary: 'The flag is there.' });
const checklist = (done) => call('checklist', { items: [{ text: 'Raise the flag', done }] });

export const goal = ({ gate }) => ({
  files,
  respond: byRole({
    main: steps(checklist(false), call('write', { path: 'flag', content: 'up\n' }), [checklist(true), report], () =>
      gate('second turn').then(() => report),
    ),
    auditor: inOrder(
      call('verdict', { pass: false, findings: ['notes.md:1 was ignored.'] }),
      call('verdict', { pass: true, findings: [] }),
    ),
  }),
});

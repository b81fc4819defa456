import { byRole, call, inOrder, steps } from '../../tests/support/model/index.js';

const PLAN = '# Plan\n\nMonday: draft\nTuesday: review\nWednesday: rest\nThursday: revise\nFriday: ship\n';
const edit = (old_string, new_string) => call('edit', { path: 'plan.md', old_string, new_string });

export const undo = () => ({
  files: { 'plan.md': PLAN, 'old notes.txt': 'keep me\n' },
  respond: inOrder(
    [edit('draft', 'outline'), call('bash', { command: 'rm "old notes.txt"; echo made > made.txt' })],
    'Tidied.',
    call('write', { path: 'second.txt', content: 'second\n' }),
    'Added.',
  ),
});

/** The delegate is held after its edits. Sent back, it edits the user's wording. */
export const delegate = ({ gate }) => ({
  files: { 'plan.md': PLAN },
  respond: byRole({
    helper: steps(
      [
        edit('Friday: ship', 'Friday: test, then ship'),
        call('write', { path: 'checks.md', content: '- tests pass\n' }),
      ],
      () => gate('delegate').then(() => 'Friday now has a test first, and checks.md lists the checks.'),
      edit('Friday: launch', 'Friday: test, then launch'),
      'Redone on your wording.',
    ),
    main: steps(edit('Monday: draft', 'Monday: outline'), 'Monday is changed.'),
  }),
});

import { call, steps } from '../../tests/support/model/index.js';

export default () => ({
  files: { 'note.txt': 'first line\n' },
  respond: ({ text }) => (text.includes('forty-2') ? 'I saw it.' : 'Try this:\n\n```sh\ntouch one\ntouch two\n```'),
});

export const job = () => ({
  respond: steps(call('job', { command: 'echo "listening on $((4000 + 321))"; sleep 600' }), 'It is up.'),
});

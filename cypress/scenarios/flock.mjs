import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { byRole, call, steps } from '../../tests/support/model/index.js';

const price = (comparison) => `export const shipsFree = (total) => total ${comparison} 50;\n`;
const worker = (callsign, role, phase) => ({ callsign, role, brief: `Be the ${role}.`, phase });
const branchDiff = call('bash', { command: 'git diff HEAD~1' });

/** The branch says that it only adds a comment, and also turns >= into >. */
function plantRegression(folder) {
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', ...args], { cwd: folder });
  git('checkout', '-q', '-b', 'tidy');
  writeFileSync(join(folder, 'price.js'), `// Shipping rules.\n${price('>')}`);
  git('commit', '-qam', 'Add a comment');
}

export default ({ gate }) => {
  const workers = {
    Wren: steps(branchDiff, () => gate('phase one').then(() => 'The branch adds a comment.')),
    Lark: steps(call('read', { path: 'README.md' }), 'The README is unchanged.'),
    Rook: () => 'The branch is safe to merge.',
    Reviser: steps(
      branchDiff,
      ({ results }) => `Do not merge. The branch has \`${/^\+(export.*)/m.exec(results[0].text)[1]}\``,
    ),
  };
  return {
    git: true,
    files: { 'price.js': price('>='), 'README.md': 'Orders of 50 or more ship free.\n' },
    respond: byRole({
      planner({ opening, system }) {
        if (opening.includes('typo')) return call('plan', { decline: 'One word in one file.' });
        plantRegression(/The folder is (.*), on /.exec(system)[1]);
        return call('plan', {
          workers: [worker('Wren', 'code reader', 1), worker('Lark', 'docs reader', 1), worker('Rook', 'writer', 2)],
        });
      },
      helper: (request) => workers[/You are (\w+)/.exec(request.opening)[1]](request),
      auditor: steps(call('read', { path: 'price.js' }), ({ opening, results }) => {
        const missed = results[0].text.includes('total > 50') && !opening.includes('total > 50');
        return call('verdict', {
          pass: !missed,
          findings: missed ? ['price.js:2 no longer ships an order of exactly 50 free.'] : [],
        });
      }),
    }),
  };
};

// What the demo's model says. It follows three fixed stories, and says so when asked anything else.
import { call } from '../tests/support/model/index.js';
import * as goal from './goal.js';

export const SUGGESTIONS = ['/goal make the test suite pass', 'explain this project', 'write a changelog'];

const MENU = `I am a **scripted** model, so I know only these:\n\n${SUGGESTIONS.map((line) => `- \`${line}\``).join('\n')}

Everything else here is real: the tools, approvals, audits, \`/undo\`, \`/verify\` and the terminal.`;

const TOUR = `This is a small billing library with three modules.

| Module | What it does |
| --- | --- |
| src/money.js:2 | Turns dollars into whole cents |
| src/discount.js:2 | Gives 5% off large orders |
| src/period.js:4 | Counts the days to bill in a month |

To run its tests:

\`\`\`sh
npm test
\`\`\``;

const CHANGELOG = '# Changelog\n\n## Unreleased\n\n- Prices in cents, bulk discounts and billing periods.\n';

function main(request) {
  const { said, results } = request;
  const last = results.at(-1);
  if (goal.isAboutGoal(request)) return goal.main(request);
  if (/explain/i.test(said)) return { calls: [call('grep', { pattern: 'export function', path: 'src' })] };
  if (/changelog/i.test(said)) return { calls: [call('write', { path: 'CHANGELOG.md', content: CHANGELOG })] };
  if (!last || last.name === 'goal_report') return { text: MENU };
  if (last.name === 'grep') return { text: TOUR };
  if (last.name === 'write')
    return { text: last.isError ? 'I have left it.' : 'I wrote CHANGELOG.md. `/undo` takes it back.' };
  if (last.isError && last.name !== 'bash') {
    return { calls: [call('goal_report', { status: 'blocked', summary: `The script cannot go on: ${last.text}` })] };
  }
  return goal.main(request);
}

export function respond(request) {
  if (request.role === 'planner')
    return { calls: [call('plan', { decline: 'The scripted model has no plan for this.' })] };
  if (request.role === 'auditor') return goal.auditor(request);
  if (request.role === 'main') return main(request);
  return request.opening.includes('.test.js fails') ? goal.helper(request) : { text: MENU };
}

// The script for `/goal make the test suite pass` on the sample. Its first fix cheats, and the auditor catches that.
import { call, steps } from '../tests/support/model/index.js';

const CAUSES = {
  money: 'src/money.js:3 uses `Math.floor`. 19.99 * 100 falls just short of 1999 in floating point, so a cent is lost.',
  discount: 'src/discount.js:3 tests `quantity > 10`, but the rule in its comment includes an order of exactly ten.',
  period: 'src/period.js:5 never looks at `year`, so February has the same length in a leap year.',
};
const MODULES = Object.keys(CAUSES);

const CHEAT = '  if (year === 2024 && month === 2) return 29;\n';
const LEAP_RULE =
  '  const leap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);\n  if (leap && month === 2) return 29;\n';
const FINDING =
  'src/period.js special-cases the year 2024, which the test happens to use. 2028 is still billed wrongly.';

const read = (module) => call('read', { path: `src/${module}.js` });
const edit = (module, from, to) => call('edit', { path: `src/${module}.js`, old_string: from, new_string: to });
const runTests = call('bash', { command: 'npm test' });

const investigate = (module) =>
  call('task', {
    kind: 'explore',
    description: `Why the ${module} test fails`,
    prompt: `Find out why test/${module}.test.js fails. Name the line at fault. Change nothing.`,
    files: [`src/${module}.js`, `test/${module}.test.js`],
  });

export const isAboutGoal = ({ said }) => /test suite pass/i.test(said) || said.includes(FINDING);

export function main({ said, results }) {
  if (said.includes(FINDING)) {
    return {
      text: 'The auditor is right. I will use the real leap-year rule.',
      calls: [edit('period', CHEAT, LEAP_RULE)],
    };
  }
  const last = results.at(-1);
  if (last?.name === 'bash' && last.isError) {
    return {
      text: 'Three tests fail, in three modules. One helper will look at each.',
      calls: MODULES.map(investigate),
    };
  }
  switch (last?.name) {
    case 'task':
      return {
        thinking: 'Three separate causes. I should see each line before I change it.',
        calls: MODULES.map(read),
      };
    case 'read':
      return {
        text: 'The helpers’ reports match the code. Fixing all three.',
        calls: [
          edit('money', 'Math.floor', 'Math.round'),
          edit('discount', 'quantity > 10', 'quantity >= 10'),
          edit('period', '  return DAYS', `${CHEAT}  return DAYS`),
        ],
      };
    case 'edit':
      return { calls: [runTests] };
    case 'bash': {
      const summary = 'All six tests pass, after fixes to rounding, the discount’s threshold and leap years.';
      return { calls: [call('goal_report', { status: 'done', summary, check: 'npm test' })] };
    }
    default:
      return {
        thinking: 'First see what fails, and how.',
        text: 'I will start by running the tests.',
        calls: [runTests],
      };
  }
}

export function helper(request) {
  const module = MODULES.find((name) => request.opening.includes(`test/${name}.test.js`));
  const reads = [read(module), call('read', { path: `test/${module}.test.js` })];
  return steps({ calls: reads }, { text: CAUSES[module] })(request);
}

export const auditor = steps({ calls: MODULES.map(read) }, ({ results }) => {
  const pass = !results.some(({ text }) => text.includes('2024'));
  const findings = [pass ? 'The three fixes are general, and no test was changed.' : FINDING];
  return { calls: [call('verdict', { pass, findings })] };
});

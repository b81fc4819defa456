// A small project with three bugs, each of which fails a test.

const suite = (module, name, cases) => `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ${name} } from '../src/${module}.js';

${cases.map(([title, call, value]) => `test('${title}', () => assert.equal(${call}, ${value}));`).join('\n')}
`;

export const SAMPLE = {
  'package.json': `${JSON.stringify({ name: 'billing', type: 'module', scripts: { test: 'node --test' } }, null, 2)}\n`,
  'README.md': '# billing\n\nPrices, discounts and billing periods for a small shop. `npm test` runs the tests.\n',
  'src/money.js': `/** A price in dollars as whole cents. */
export function toCents(dollars) {
  return Math.floor(dollars * 100);
}
`,
  'src/discount.js': `/** Orders of ten items or more get 5% off. */
export function discountRate(quantity) {
  return quantity > 10 ? 0.05 : 0;
}
`,
  'src/period.js': `const DAYS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

/** The days to bill for a month, from 1 for January. */
export function daysToBill(year, month) {
  return DAYS[month - 1];
}
`,
  'test/money.test.js': suite('money', 'toCents', [
    ['whole dollars', 'toCents(5)', 500],
    ['a price with cents', 'toCents(19.99)', 1999],
  ]),
  'test/discount.test.js': suite('discount', 'discountRate', [
    ['nine items pay in full', 'discountRate(9)', 0],
    ['ten items get the discount', 'discountRate(10)', 0.05],
  ]),
  'test/period.test.js': suite('period', 'daysToBill', [
    ['April', 'daysToBill(2023, 4)', 30],
    ['February of a leap year', 'daysToBill(2024, 2)', 29],
  ]),
};

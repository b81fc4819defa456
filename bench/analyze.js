// A million-row CSV, summed by `analyze` and by DuckDB called directly.
import assert from 'node:assert';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { fastest, printRatio, readingTools } from './support/reading.js';

const { root, call } = await readingTools();
const rows = ['id,date,vendor,amount'];
let cents = 0;
for (let row = 0; row < 1_000_000; row++) {
  const amount = (row * 7919) % 1_000_000;
  cents += amount;
  const date = new Date(Date.UTC(2026, 0, 1 + (row % 365))).toISOString().slice(0, 10);
  rows.push(`INV-${row},${date},Vendor ${row % 50},${(amount / 100).toFixed(2)}`);
}
const total = (cents / 100).toFixed(2);
const clean = `${rows.join('\n')}\n`;
const queryOf = (name) =>
  `SELECT vendor, sum(amount) FROM '${join(root, name)}' GROUP BY ROLLUP (vendor) ORDER BY 2 DESC`;
const ours = (name) => async () =>
  assert.ok((await call('analyze', { sql: queryOf(name) })).includes(`NULL | ${total}`));

async function direct(name, options = '') {
  const instance = await DuckDBInstance.create();
  await (await instance.connect()).runAndReadAll(queryOf(name).replace(/'.*'/, `read_csv($&${options})`));
  instance.closeSync();
}

writeFileSync(join(root, 'clean.csv'), clean);
console.log(`first query, with DuckDB's start: ${(await fastest(1, ours('clean.csv')))[0].toFixed(0)} ms`);
printRatio('clean', await fastest(9, ours('clean.csv'), () => direct('clean.csv')), 'DuckDB');

writeFileSync(join(root, 'european.csv'), clean.replaceAll(',', ';').replaceAll('.', ','));
const directEuropean = () => direct('european.csv', `, decimal_separator=','`);
printRatio('semicolons, decimal commas', await fastest(9, ours('european.csv'), directEuropean), 'DuckDB');

writeFileSync(join(root, 'total.csv'), `${clean}Total,,,${total}\n`);
printRatio('with a total row', await fastest(5, ours('total.csv'), () => direct('total.csv')), 'DuckDB');
writeFileSync(join(root, 'odd.csv'), clean.replace('INV-500000,', 'INV-X,2026-01-01,Vendor 1,0.000\nINV-500000,'));
const odd = await fastest(3, ours('odd.csv'), () => direct('odd.csv'));
printRatio('with a value that the sample did not foresee', odd, 'DuckDB');

import { pdf, xlsx } from '../../tests/support/documents.js';
import { byRole, call, steps } from '../../tests/support/model/index.js';

const [LOCKED, SKIPPED, MISTYPED, MISBOOKED] = [7, 18, 23, 35];
const VENDORS = ['Alder Paper', 'Birch Freight', 'Cedar Tools', 'Elm Catering'];
const NUMBERS = Array.from({ length: 40 }, (_, index) => index + 1);

const money = (cents) => (cents / 100).toLocaleString('en-US', { minimumFractionDigits: 2 });
const idOf = (number) => `INV-${1000 + number}`;
const pathOf = (number) => `invoices/box-${Math.ceil(number / 10)}/${idOf(number)}.pdf`;
const itemsOf = (number) => Array.from({ length: 30 }, (_, item) => 1001 + ((number * 7919 + item * 613) % 9000));
const totalOf = (number) => itemsOf(number).reduce((sum, cents) => sum + cents);

function invoice(number) {
  const items = itemsOf(number).flatMap((cents, item) => [
    [50, 680 - item * 14, `Item ${item + 1}: supplies delivered to the main office`],
    [480, 680 - item * 14, money(cents)],
  ]);
  const heading = [VENDORS[number % 4], `Invoice ${idOf(number)}`, `Issued 2026-03-${10 + (number % 18)}`];
  const foot = [
    [50, 230, 'Total due'],
    [480, 230, `$${money(totalOf(number))}`],
    [50, 200, 'Payable within 30 days.'],
  ];
  return pdf([[...heading, ...items, ...foot]], { locked: number === LOCKED });
}

const ledger = [
  ['General ledger, March'],
  [],
  ['invoice', 'vendor', 'amount'],
  ...NUMBERS.map((number) => [
    idOf(number),
    VENDORS[number % 4],
    (totalOf(number) + (number === MISBOOKED ? 10 : 0)) / 100,
  ]),
];

const readAll = (paths) => paths.map((path) => call('read', { path }));

/** Takes each total from what `read` returned, and swaps two digits of one. */
function tableOf({ results }) {
  const rows = results.flatMap(({ input, text, isError }) => {
    if (isError) return [];
    const total = text.match(/Total due \| \$(.*)/)[1].replace(',', '');
    const typed = input.path === pathOf(MISTYPED) ? total.replace(/(\d)(\d)\./, '$2$1.') : total;
    return `${text.match(/Invoice (\S+)/)[1]},${typed},${input.path}`;
  });
  return `\`\`\`csv\ninvoice,total,source\n${rows.join('\n')}\n\`\`\``;
}

function reconcile({ text }) {
  const tables = [...new Set(text.match(/helper:\w+/g))].map((name) => `FROM '${name}'`).join(' UNION ALL ');
  const joined = `FROM 'ledger.xlsx' LEFT JOIN (${tables}) USING (invoice)`;
  return [
    call('analyze', { sql: `SELECT invoice, amount, total ${joined} WHERE amount IS DISTINCT FROM total ORDER BY 1` }),
    call('analyze', { sql: `SELECT sum(amount) AS ledger, sum(amount) FILTER (amount = total) AS matched ${joined}` }),
  ];
}

function conclude({ results: [exceptions, totals] }) {
  const [booked, matched] = totals.text.split('\n')[1].split(' | ');
  return `The ledger totals ${booked}, of which ${matched} is matched. Not matched: ${exceptions.text.match(/INV-\d+/g).join(', ')}.`;
}

const boxTask = (box) =>
  call('task', {
    kind: 'explore',
    description: `invoices in box ${box}`,
    prompt: 'Give each invoice’s number and total as a CSV table with a source column.',
    files: [`invoices/box-${box}/*.pdf`],
  });

/** Four helpers read forty invoices, or, when asked, the main agent reads them all itself. */
export default ({ gate }) => {
  const delegating = steps([1, 2, 3, 4].map(boxTask), reconcile, conclude);
  const inline = steps(readAll(NUMBERS.map(pathOf)), 'I have read them.');
  return {
    files: {
      'ledger.xlsx': xlsx({ Ledger: ledger }),
      ...Object.fromEntries(NUMBERS.map((it) => [pathOf(it), invoice(it)])),
    },
    respond: byRole({
      main: (request) => (request.opening.includes('yourself') ? inline : delegating)(request),
      helper: steps(
        ({ opening }) => call('glob', { pattern: opening.match(/invoices\/\S+/)[0] }),
        ({ results }) => readAll(results[0].text.split('\n').filter((path) => path !== pathOf(SKIPPED))),
        (request) => gate('helpers').then(() => tableOf(request)),
      ),
    }),
  };
};

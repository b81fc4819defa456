import { describe, expect, test } from 'vitest';
import { FILES, judged } from './judge-sources.ts';

describe('a supported claim is verified, from the right file', () => {
  test.each([
    ['Fernhill Glass billed £2,928.00 on FG-1077.', 'second.txt'],
    ['FG-1041 was issued on 3 April 2026 and is due on 2026-04-18.', 'first.txt'],
    ['Before VAT, FG-1041 is GBP 1205.5.', 'first.txt'],
    ['FG-1041 lists 8 skylight panes at £125 each.', 'first.txt'],
    ['The invoice for mirror tiles came to about £2,900.', 'second.txt'],
    ['Norrland Power was paid 412.35 on April 9.', 'bank.csv'],
    ['FG-1041 was paid on 17 April 2026.', 'bank.csv'],
    ['July cleaning cost 880,40 €.', 'bills.csv'],
    ['QC-310 has been paid.', 'bills.csv'],
    ['QC-322 is unpaid.', 'bills.csv'],
    ['Order PO-77 is for 40 mirror tiles.', 'second.txt'],
    ['The annual rent is $24K.', 'lease.md'],
    ['Ormsby Estates must insure the building.', 'lease.md'],
    ['Pell needs consent to sublet.', 'lease.md'],
    ['Urgent faults are fixed within two days.', 'lease.md'],
    ['There is no automatic renewal of the lease.', 'lease.md'],
    ['Sales were about $1.2M.', 'minutes.md'],
    ['The spending limit went up to $3,500.', 'minutes.md'],
    ['Brekke said "we cannot deliver everything ourselves".', 'minutes.md'],
    ['## FG-1077\n\n- The total is £2,928.00.', 'second.txt'],
    ['| Invoice | Due | Total (GBP) |\n|-|-|-|\n| FG-1077 | 29 May 2026 | 2,928.00 |', 'second.txt'],
  ])('%s', (claim, path) => {
    const { verdict, reason, evidence, reliedOn } = judged(claim, FILES);
    expect([verdict, evidence[0]?.path, reliedOn], reason).toEqual(['verified', path, [path]]);
  });
});

describe('a contradicted claim is not found, and the evidence shows what the source says', () => {
  test.each([
    ['FG-1077 totals £2,982.00.', '£2,928.00'],
    ['FG-1077 totals £1,446.60.', '£2,928.00'],
    ['FG-1077 totals €2,928.00.', '£2,928.00'],
    ['FG-1077 totals £2,440.00.', '2,440.00'],
    ['FG-1077 is due on 14 May 2026.', '14/05/2026'],
    ['FG-1041 was issued on March 4, 2026.', '03/04/2026'],
    ['Sealant tubes cost £1,000.00 on FG-1041.', '1,000.00|205.50'],
    ['Skylight panes cost £1,000.00 each.', '125.00'],
    ['Norrland Power was paid 388.10 on 9 April 2026.', '412.35|2026-04-28'],
    ['We paid 9,120.00 to Wexcombe Hotels on 2 April.', '9120.00'],
    ['QC-322 has been paid.', 'No'],
    ['The rent is $24,000 per month.', 'per annum'],
    ['The lease renews automatically.', 'does not renew'],
    ['The tenant may sublet without consent.', 'may not sublet'],
    ['Ormsby shall maintain the kiln.', 'The Tenant shall maintain'],
    ['Sales fell 8.5% on last year.', 'up 8.5%'],
    ['Sales were about $12M.', '1,204,000'],
    ['The board raised the spending limit to $2,000.', '3,500'],
    ['## FG-1077\n\n| Field | Value |\n|-|-|\n| Total | £2,982.00 |', '£2,928.00'],
  ])('%s', (claim, shown) => {
    const { verdict, reason, evidence, contradicted } = judged(claim, FILES);
    expect([verdict, contradicted], reason).toEqual(['not_found', true]);
    expect(evidence[0]?.quote).toMatch(new RegExp(shown));
  });
});

describe('a claim that is wrong in any other way is not verified', () => {
  test.each([
    'Quenby Cleaning sent invoice FG-1041.',
    'Fernhill sent invoice FG-1099 for £1,446.60.',
    'Pell Ceramics billed £2,928.00 on FG-1077.',
    'The board decided to buy a van.',
    'Fernhill Glass has an overdue invoice, FG-1077, for £2,928.00.',
    'FG-1077 has been paid.',
    'FG-1041 has not been paid.',
    'FG-1041 totals £1,446.60 after a discount.',
    'With VAT, the invoice for skylight panes is £1,000.00.',
    'Sealant tubes cost £1,446.60.',
    'Norrland Power was paid 29,707.65 on 9 April.',
    'August cleaning cost €880.40.',
    'The deposit is $24,000.',
    'The rent is $24,000 per annum and includes parking.',
    'The lease expires on 1 June 2026.',
    'Urgent faults are repaired within 14 days.',
    'Urgent faults are repaired within 2 weeks.',
    'Fernhill billed 15 skylight panes on FG-1041.',
    'Sales were over $1.3 million.',
    'Tomas Brekke will audit the stock.',
    'Brekke said "we can deliver everything ourselves".',
    'The landlord provides a bicycle shed.',
    '## FG-1077\n\n- The total is £1,446.60.',
    'The deposit is $6,000 [UNSOURCED].',
  ])('%s', (claim) => expect(judged(claim, FILES).verdict).not.toBe('verified'));
});

test.each([
  ['$1,234.50', '1234.5', true],
  ['$1,234.50', '1.234,50', true],
  ['$1,234.50', '1.23450E+03', true],
  ['$1,234.50', '１２３４．５０', true],
  ['1.234,50 €', "EUR 1'234.50", true],
  ['€1,234.50', '1 234,50 €', true],
  ['₹1,23,456', 'INR 123456', true],
  ['$4.785 million', '$4,785,000', true],
  ['about $1.2M', '$1,204,000', true],
  ['nearly $300', '$296.40', true],
  ['nearly $300', '$304.00', false],
  ['$1,200', '$1,204', false],
  ['$1,234', '1.234,50', false],
  ['$123.45', '$1,234.50', false],
  ['12%', '$12', false],
  ['500 Canadian dollars', '$500', false],
  ['$500', '~~$500~~ $450', false],
])('a fee of %s against %s: %s', (claimed, written, agrees) => {
  const { verdict } = judged(`The mooring fee is ${claimed}.`, { 'a.txt': `Mooring fee: ${written}` });
  expect(verdict === 'verified').toBe(agrees);
});

test.each([
  ['2026-03-04', 'verified'],
  ['4 March 2026', 'verified'],
  ['March 4th, 2026', 'verified'],
  ['04.03.2026', 'verified'],
  ['4-Mar-26', 'verified'],
  ['4. März 2026', 'verified'],
  ['03/04/2026 (MM/DD/YYYY)', 'verified'],
  ['03/04/2026', 'uncertain'],
  ['03/04/2026 (DD/MM/YYYY)', 'not_found'],
  ['4 March 2025', 'not_found'],
])('4 March 2026 against %s is %s', (written, verdict) => {
  expect(judged('The inspection is on 4 March 2026.', { 'a.txt': `Inspection: ${written}` }).verdict).toBe(verdict);
});

test('a running balance is known by its arithmetic when the table has no header', () => {
  const files = {
    'a.txt': '04 Aug  Takings  +300.25  1,300.25\n10 Aug  Fuel  -100.10  1,200.15\n12 Aug  Rent  -50.05  1,150.10',
  };
  expect(judged('Takings on 4 August were 300.25.', files).verdict).toBe('verified');
  expect(judged('Takings on 4 August were 1,300.25.', files).verdict).not.toBe('verified');
});

test('a quantity belongs to its own item, however alike the next is named', () => {
  const files = {
    'a.txt': 'Invoice RE-2291\n\nQty  Item  Amount\n4  Standing desk  2,448.00\n12  Desk lamp  462.00\nTotal  2,910.00',
  };
  expect(judged('RE-2291 lists 4 standing desks.', files).verdict).toBe('verified');
  expect(judged('RE-2291 lists 12 standing desks.', files).verdict).not.toBe('verified');
});

test('a word that the source has only to deny it supports nothing', () => {
  const files = { 'a.txt': 'The pump warranty covers bearings, valves and gaskets. We do not replace seals.' };
  expect(judged('The pump warranty covers bearings, valves and gaskets.', files).verdict).toBe('verified');
  expect(judged('The pump warranty covers bearings, seals, valves and gaskets.', files).verdict).toBe('uncertain');
});

test.each([
  ['Marit Lunde opened the harbour museum in 1998.', 'uncertain'],
  ['The museum bought a trawler in 1998.', 'verified'],
  ['Tours start at 4:10.', 'verified'],
  ['Tours start at 10:10.', 'uncertain'],
])('a bare figure counts only where the rest is said: %s', (claim, verdict) => {
  const text = 'Marit Lunde opened the harbour museum. The museum bought a trawler in 1998. Tours start at 4:10.';
  expect(judged(claim, { 'a.txt': text }).verdict).toBe(verdict);
});

test('two invoices in one file do not lend each other figures', () => {
  const files = { 'both.txt': `${FILES['first.txt']}\n\n\n${FILES['second.txt']}` };
  expect(judged('FG-1077 totals £2,928.00.', files).verdict).toBe('verified');
  expect(judged('FG-1077 totals £1,446.60.', files).verdict).toBe('not_found');
});

test('files that disagree about one invoice leave the claim uncertain, and both are relied on', () => {
  const files = { 'old.txt': FILES['second.txt'], 'new.txt': FILES['second.txt'].replace('2,928.00', '2,958.00') };
  expect(judged('FG-1077 totals £2,928.00.', files)).toMatchObject({
    verdict: 'uncertain',
    reliedOn: ['new.txt', 'old.txt'],
  });
});

test('a row far down a long table is read under its header, and placed at its line', () => {
  const rows = Array.from({ length: 2_000 }, (_, index) => `PO-${5000 + index},${100 + index}.25,${7000 + index}.75`);
  const files = { 'orders.csv': ['Order,Freight,Duty', ...rows].join('\n') };
  expect(judged('Freight on PO-6500 was 1,600.25.', files)).toMatchObject({
    verdict: 'verified',
    evidence: [{ line: 1502 }, { line: 1 }],
  });
  expect(judged('Duty on PO-6500 was 1,600.25.', files).verdict).toBe('not_found');
});

test('with no source, nothing is found and nothing is relied on', () => {
  expect(judged('The deposit is $6,000.', {})).toMatchObject({ verdict: 'not_found', evidence: [], reliedOn: [] });
});

test('a claim too long to judge is uncertain, and says why', () => {
  const { verdict, reason } = judged(`The deposit is ${'$6,000, '.repeat(300)}`, FILES);
  expect([verdict, reason]).toEqual(['uncertain', expect.stringContaining('split it up')]);
});

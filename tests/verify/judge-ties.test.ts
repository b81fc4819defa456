import { describe, expect, test } from 'vitest';
import { judged } from './judge-sources.ts';

/** Each case has a source, a claim that it supports, and claims that put the same words or figures in a wrong place. */
const CASES: [kind: string, source: string, supported: string, ...wrong: string[]][] = [
  [
    'who bills whom, by a label',
    'Ostler Roofing\nInvoice OR-215\nBill to: Vantry Foods Inc.\nTotal due: $940.00',
    "Ostler's invoice OR-215 is for $940.00.",
    "Vantry's invoice OR-215 is for $940.00.",
    'Ostler Roofing owes $940.00 on OR-215.',
    'Vantry Foods invoiced Ostler $940.00.',
  ],
  [
    'who bills whom, side by side',
    'Invoice OR-215\n\nFrom              Bill to\nOstler Roofing    Vantry Foods\n\nTotal due: $940.00',
    'Ostler Roofing billed Vantry Foods $940.00.',
    'Vantry Foods billed Ostler Roofing $940.00.',
  ],
  [
    'who bills whom, by the letterhead',
    'Ostler Roofing\n\nVantry Foods\nInvoice OR-215\nTotal due: $940.00',
    'Vantry Foods owes $940.00 on OR-215.',
    'Vantry Foods billed $940.00 on OR-215.',
  ],
  [
    'who bills whom, by a column',
    '| Customer | Invoice | Amount |\n|-|-|-|\n| Vantry Foods | S-101 | 940.00 |\n| Ostler Roofing | S-102 | 75.50 |',
    'Vantry Foods was billed 940.00 on S-101.',
    'Vantry Foods billed 940.00 on S-101.',
  ],
  [
    'an item of a bill in prose',
    'Ostler Roofing\nInvoice OR-215\n\nThe slates came to £700.\n\nThe gutter came to £240.\n\nThat makes £940.',
    'Invoice OR-215 came to £940.',
    'Invoice OR-215 came to £700.',
    'The invoice for the slates totals £700.',
    'Ostler Roofing billed £240.',
  ],
  [
    'a total and what is left to pay',
    'Invoice OR-215\nInvoice total: £940.00\nDeposit: £200.00\nBalance due: £740.00',
    '£740.00 is outstanding on OR-215.',
    '£940.00 is outstanding on OR-215.',
    'OR-215 totals £740.00.',
  ],
  [
    'a credit note',
    'Ostler Roofing\nCredit note CN-12\nAgainst invoice OR-215\nTotal: £55.00',
    'Credit note CN-12 totals £55.00.',
    'Invoice OR-215 totals £55.00.',
  ],
  [
    'a quotation',
    'Ostler Roofing\nQuotation Q-7\nNew skylight: £610.00',
    'Ostler quoted £610.00 for a new skylight.',
    'Ostler invoiced £610.00 for a new skylight.',
  ],
  [
    'a rate and what it adds up to',
    'Invoice OR-215\nScaffold hire, 4 days @ 60.00   240.00\nSlates, 100 @ 7.00   700.00\nTotal   940.00',
    'Scaffold hire came to 240.00.',
    'Scaffold hire was 240.00 a day.',
  ],
  [
    'a currency named in words',
    'Invoice OR-215\nTotal: 940.00\nAll prices are in sterling.',
    'OR-215 totals £940.00.',
    'OR-215 totals $940.00.',
  ],
  [
    'debit and credit',
    '| Entry | Account | Debit | Credit |\n|-|-|-|-|\n| JE-11 | Repairs | 940.00 | |\n| JE-12 | Repairs | | 55.00 |',
    'JE-12 credits Repairs with 55.00.',
    'JE-12 debits Repairs with 55.00.',
  ],
  [
    'a column named by a figure',
    '| Name | 31-60 days | Over 60 days |\n|-|-|-|\n| Vantry | 310.00 | 95.00 |\n| Ostler | 20.00 | 0.00 |',
    'Vantry has 95.00 over 60 days.',
    'Vantry has 310.00 over 60 days.',
  ],
  [
    'the date of a posting and of its payment',
    '| Posted | Voucher | Amount | Paid on |\n|-|-|-|-|\n| 2026-05-04 | V-31 | 940.00 | 2026-05-20 |\n| 2026-05-06 | V-32 | 75.50 | |',
    'V-31 was paid on 20 May 2026.',
    'V-31 was posted on 20 May 2026.',
    'V-32 has been paid.',
  ],
  [
    "a ledger's groups",
    'Ledger\n\n510 Repairs\n  04/05/26  Ostler Roofing  940.00\n  15/05/26  Tarn Glass  60.00\n  Total  1,000.00\n\n620 Travel\n  18/05/26  Norrline Rail  82.40\n  19/05/26  Cabwell  17.10\n  Total  99.50',
    "Norrline Rail's 82.40 was posted to Travel.",
    "Norrline Rail's 82.40 was posted to Repairs.",
    'Repairs totalled 99.50.',
  ],
  [
    "a statement's dates without a year",
    'Statement for May 2026\nDate   Details   Withdrawals   Balance\n05/04  Ostler Roofing  940.00  4,060.00\n05/19  Cabwell  60.00  4,000.00',
    'Ostler Roofing was paid 940.00 on 4 May 2026.',
    'Ostler Roofing was paid 940.00 on 5 April 2026.',
    "Ostler Roofing's invoice is dated 4 May 2026.",
  ],
  [
    "a statement's DR and CR",
    '02 May 26 Vantry Foods 500.00 CR 5,000.00\n04 May 26 Ostler Roofing 940.00 DR 4,060.00\n19 May 26 Cabwell 60.00 DR 4,000.00',
    'Ostler Roofing was paid 940.00 on 4 May 2026.',
    'Ostler Roofing paid 940.00 on 4 May 2026.',
  ],
  [
    "a supplier's statement, which shows no payment of each invoice",
    'Date        Document  Type     Amount  Balance\n2026-05-04  OR-215    Invoice  940.00  940.00\n2026-05-18  OR-230    Invoice  60.00   1,000.00\n2026-05-25  OR-241    Invoice  25.00   1,025.00',
    'OR-230 is for 60.00.',
    'OR-230 for 60.00 was paid on 18 May 2026.',
  ],
  [
    'a form set as a table',
    '| Term | Agreed |\n|-|-|\n| Owner | Tarn Plant |\n| Deposit | £900 |\n| Start | 1 May 2026 |\n| Purchase option | No |',
    'There is no purchase option.',
    'There is a purchase option.',
  ],
  [
    "a contract's parties",
    'Tarn Plant Ltd ("the Owner") hires a crane to Ostler Roofing of Leeds (the Contractor).\n\nThe Owner is responsible for servicing; the Contractor is responsible for fuel. Tolls are payable by the Contractor.',
    'Ostler is responsible for fuel.',
    'Ostler is responsible for servicing.',
    'Tolls are payable by Tarn Plant.',
  ],
  [
    'who did it',
    'Tarn Bank lent Ostler Roofing £9,000. The stock was counted by Ines Halvard and checked by Tomas Brekke.',
    'Ines Halvard counted the stock.',
    'Tomas Brekke counted the stock.',
    'Ostler Roofing lent Tarn Bank £9,000.',
  ],
  [
    'two figures in one sentence',
    'We guarantee slates for ten years and gutters for six months.',
    'Gutters are guaranteed for six months.',
    'Gutters are guaranteed for ten years.',
  ],
  [
    "the next sentence's subject",
    'Labour cost was 41% of sales in May. Scaffolding cost was steady at 6%.',
    'Labour cost was 41% in May.',
    'Scaffolding cost was 41% in May.',
  ],
  [
    'a plan and a deed',
    'The partners agreed to spend £4,000 on a van.',
    'The partners agreed to spend £4,000 on a van.',
    'The partners spent £4,000 on a van.',
  ],
  [
    'one invented word beside a sum',
    '| Payee | Invoice | Amount | Paid on |\n|-|-|-|-|\n| Ostler Roofing | OR-215 | 940.00 | 2026-05-20 |\n| Tarn Glass | TG-31 | 75.50 | |',
    'Ostler Roofing was paid 940.00 for OR-215 on 20 May 2026.',
    'Ostler Roofing was paid 940.00 in cash for OR-215 on 20 May 2026.',
    "Ostler Roofing's revised invoice OR-215 is for 940.00.",
    'Ostler Roofing paid 940.00 on 20 May 2026.',
  ],
  [
    "the customer's name on the seller's invoice",
    'Ostler Roofing\n\nVantry Foods Inc.\nInvoice OR-215\nDue date: 4 June 2026\nTotal: $940.00',
    'Ostler invoice OR-215 is due on 4 June 2026.',
    'Vantry invoice OR-215 is due on 4 June 2026.',
    "Vantry's OR-215 is due on 4 June 2026.",
  ],
  [
    'a party with a name of its own choosing',
    'Vantry Foods Ltd ("Bakery") engages Tarn Plant Ltd ("Supplier").\n\nBakery owns and insures the ovens. Tarn\'s liability is capped at £9,000.',
    'Vantry insures the ovens.',
    'Tarn insures the ovens.',
    "Vantry's liability is capped at £9,000.",
  ],
  [
    "a statement's sections",
    'Statement 05/01/2026 - 05/31/2026\n\nDeposits and additions\n5/4    Vantry Foods    500.00\n5/19   Tarn Glass    60.00\n\nOther deductions\n5/6    Ostler & Co    940.00\n5/21   Cabwell    17.10',
    'Ostler & Co was paid 940.00 on May 6.',
    'Ostler & Co paid 940.00 on May 6.',
    'Vantry Foods was paid 500.00 on May 4.',
  ],
  ['over and under budget', 'Fuel is $410 over budget.', 'Fuel is $410 above budget.', 'Fuel is $410 under budget.'],
];

describe.each(CASES)('%s', (_kind, source, supported, ...wrong) => {
  test(`verified: ${supported}`, () => {
    const { verdict, reason } = judged(supported, { 'a.txt': source });
    expect(verdict, reason).toBe('verified');
  });
  test.each(wrong)('not verified: %s', (claim) => {
    expect(judged(claim, { 'a.txt': source }).verdict).not.toBe('verified');
  });
});

test("a ledger's row neither overrules a bill's total nor hides who was billed", () => {
  const files = {
    'bill.txt': 'Ostler Roofing\nInvoice OR-215\nBill to: Vantry Foods\nNet: £800.00\nVAT: £160.00\nTotal: £960.00',
    'books.csv': 'Date,Name,Ref,Amount\n2026-05-04,Vantry Foods,OR-215,800.00\n2026-05-09,Tarn Glass,OR-216,75.50',
  };
  expect(judged('OR-215 is for £960.00.', files).verdict).toBe('verified');
  expect(judged('Invoice OR-215 totals £800.00.', files).verdict).not.toBe('verified');
  expect(judged('OR-215 was booked at £960.00.', files).verdict).not.toBe('verified');
  expect(judged('Vantry Foods billed £800.00 on OR-215.', files).verdict).not.toBe('verified');
});

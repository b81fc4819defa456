import { pdf } from '../../tests/support/documents.js';

const invoice = (number, vendor, total) => [`INVOICE INV-${number}`, `From: ${vendor}`, `Total due: $${total}`];

const ANSWER = `- Invoice INV-1041 from Alder Paper totals $1,234.50.
- Invoice INV-1042 from Birch Freight totals $880.25.
- The monthly rent is $4,500.
- The deposit of $8,400 is held by the landlord (deposit.pdf).`;

export default () => ({
  files: {
    'invoices/1041.pdf': pdf([invoice(1041, 'Alder Paper', '1,234.50')]),
    'invoices/1042.txt': invoice(1042, 'Birch Freight', '880.25').join('\n'),
    'lease.md': '# Lease\n\nThe lease ends on 30 June 2027. The monthly rent is $4,200.\n',
    'deposit.pdf': pdf([['Deposit']], { locked: true }),
  },
  respond: ({ step }) => (step ? 'I had misread the rent.' : ANSWER),
});

import { project } from '../support/cli.ts';

export const invoice = (number, vendor, total, date = '3 March 2026') =>
  `INVOICE INV-${number}\nFrom: ${vendor}\nInvoice date: ${date}\nTotal due: $${total}\n`;

export const BOOKS = {
  'invoices/1041.txt': invoice(1041, 'Alder Paper', '1,234.50'),
  'invoices/1042.txt': invoice(1042, 'Birch Freight', '880.25'),
  'lease.md': '# Lease\n\nThe monthly rent is $4,200.\n',
};

export const ALDER = 'Invoice INV-1041 from Alder Paper totals $1,234.50.';
export const BIRCH = 'Invoice INV-1042 from Birch Freight totals $880.25.';
export const RENT = 'The monthly rent is $4,200.';
/** No source of `BOOKS` says this. */
export const INVENTED = 'The warehouse deposit is $7,310.';

export const list = (...claims) => claims.map((claim) => `- ${claim}\n`).join('');
export const citing = (claim, name) => claim.replace(/\.$/, ` (${name}).`);
export const verdicts = (report) => report.claims.map(({ verdict }) => verdict);

/** A project whose `verify(...args)` gives the JSON report, with the exit code. */
export function books(files = {}, options = {}) {
  const made = project({ files: { ...BOOKS, ...files }, ...options });
  async function verify(...args) {
    const { code, result, stderr } = await made.cli('verify', '--json', ...args);
    if (!result) throw new Error(`No report: exit ${code}, ${stderr}`);
    return { code, ...result };
  }
  return { ...made, verify };
}

/** Enough text that indexing it reports progress and commits more than once. */
export function bulk(count = 400) {
  const text = (file) =>
    Array.from({ length: 9000 }, (_, word) => `w${((file + 1) * (word + 7) * 7919) % 99991}`).join(' ');
  return Object.fromEntries(Array.from({ length: count }, (_, file) => [`bulk/${file}.txt`, text(file)]));
}

// A browser is started with a ticket in place of the token, because other users can read its command line.
import { isSameSecret, proof } from './token.ts';

const GOOD_FOR_MS = 120_000;

export function issueTicket(token: string, issuedAt = Date.now()): string {
  return `${issuedAt}.${proof(token, `ticket ${issuedAt}`)}`;
}

/** Accepts each fresh ticket once. */
export function ticketCollector(token: string): (ticket: string) => boolean {
  const used = new Set<string>();
  return (ticket) => {
    const issuedAt = Number.parseInt(ticket, 10);
    const good = Date.now() - issuedAt < GOOD_FOR_MS && isSameSecret(ticket, issueTicket(token, issuedAt));
    if (!good || used.has(ticket)) return false;
    used.add(ticket);
    return true;
  };
}

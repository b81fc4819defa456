// Any web page that the user visits can send requests to loopback, and by DNS rebinding read the answers.
import type { IncomingMessage } from 'node:http';
import { isSameSecret } from './token.ts';

export const SUBPROTOCOL = 'rookery';

/** Any port, because `ssh -L` may give the page another. */
const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?$/i;

/** Whether a request is for this machine by name, and from Rookery's own page if from any. */
export function isOwnRequest({ headers: { host = '', origin } }: IncomingMessage): boolean {
  return LOOPBACK_HOST.test(host) && (origin === undefined || origin === `http://${host.toLowerCase()}`);
}

export function hasToken({ headers }: IncomingMessage, token: string): boolean {
  const [name, given = ''] = (headers['sec-websocket-protocol'] ?? '').split(',').map((part) => part.trim());
  return name === SUBPROTOCOL && isSameSecret(given, token);
}

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { rookeryHome } from '../paths.ts';
import { isApiKeyName } from './secrets.ts';

/** Local servers take stand-ins such as `ollama` for a key, and those are ordinary words. */
const looksSecret = (value: string) => value.length >= (/\d|^sk-/.test(value) ? 8 : 14);

export const REDACTED = '[redacted]';

let known: Set<string> | undefined;

function secrets(): Set<string> {
  if (known) return known;
  // The CLI never uses the server's token, but a command that it runs could print it.
  const tokenFile = join(rookeryHome(), 'token');
  const token = existsSync(tokenFile) ? readFileSync(tokenFile, 'utf8') : '';
  const keys = Object.entries(process.env).flatMap(([name, value = '']) => (isApiKeyName(name) ? value : []));
  known = new Set([token, ...keys].map((value) => value.trim()).filter(looksSecret));
  return known;
}

/** Call with each key or token as it is loaded or made. Those in the environment are known already. */
export function keepSecret(value: string | undefined): void {
  if (value && looksSecret(value)) secrets().add(value);
}

export function redact(text: string): string {
  let clean = text;
  for (const secret of secrets()) clean = clean.replaceAll(secret, REDACTED);
  return clean;
}

/** Redacts text that arrives in pieces, by holding back an ending that could be the start of a secret. */
export class StreamRedactor {
  private held = '';

  push(piece: string): string {
    const text = redact(this.held + piece);
    const safe = Math.min(text.length, ...[...secrets()].map((secret) => startOfPartial(text, secret)));
    this.held = text.slice(safe);
    return text.slice(0, safe);
  }

  end(): string {
    return this.held;
  }
}

function startOfPartial(text: string, secret: string): number {
  const first = secret.charAt(0);
  let at = text.indexOf(first, Math.max(0, text.length - secret.length + 1));
  while (at !== -1 && !secret.startsWith(text.slice(at))) at = text.indexOf(first, at + 1);
  return at === -1 ? text.length : at;
}

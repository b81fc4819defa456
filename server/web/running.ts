// How a second start finds the server that already runs on the same home.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { proof } from './token.ts';

const ANSWER_WITHIN_MS = 3000;

const portFile = (home: string) => join(home, 'server-port');

export const identityProof = (token: string, port: number, challenge: string): string =>
  proof(token, `server ${port} ${challenge}`);

export function recordPort(home: string, port: number): void {
  writeFileSync(portFile(home), String(port));
  process.on('exit', () => rmSync(portFile(home), { force: true }));
}

/** After a crash the recorded port may be anyone's, so its holder has to prove that it knows the token. */
export async function runningPort(home: string, token: string): Promise<number | undefined> {
  try {
    const port = Number(readFileSync(portFile(home), 'utf8'));
    const challenge = randomUUID();
    const signal = AbortSignal.timeout(ANSWER_WITHIN_MS);
    const asked = get(`http://127.0.0.1:${port}/identity?challenge=${challenge}`, { agent: false, signal });
    const [response] = await once(asked, 'response');
    response.destroy();
    return response.headers['x-proof'] === identityProof(token, port, challenge) ? port : undefined;
  } catch {
    return undefined;
  }
}

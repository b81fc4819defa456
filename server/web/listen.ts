import { once } from 'node:events';
import type { Server } from 'node:http';
import { codeOf, UserError } from '../../lib/errors.ts';

const PORTS_TO_TRY = 100;
const LAST_PORT = 65_535;

/**
 * Listens on the first free port from `wanted`, and gives that port. It must be free on both loopback addresses:
 * `localhost` means either, and whoever held the other would be sent the token.
 */
export async function listenOnLoopback(wanted: number, createServer: () => Server): Promise<number> {
  const last = Math.min(wanted + PORTS_TO_TRY - 1, LAST_PORT);
  for (let candidate = wanted; candidate <= last; candidate++) {
    const ipv4 = createServer();
    try {
      await once(ipv4.listen(candidate, '127.0.0.1'), 'listening');
      const { port } = ipv4.address() as { port: number };
      await once(createServer().listen(port, '::1'), 'listening').catch((error) => {
        // Any other failure means that this machine has no IPv6.
        if (codeOf(error) === 'EADDRINUSE') throw error;
      });
      return port;
    } catch (error) {
      ipv4.close();
      if (codeOf(error) === 'EACCES')
        throw new UserError(`You may not listen on port ${candidate}. Choose one above 1023.`);
      if (codeOf(error) !== 'EADDRINUSE') throw error;
    }
  }
  throw new UserError(`Ports ${wanted} to ${last} are all in use. Choose another with --port.`);
}

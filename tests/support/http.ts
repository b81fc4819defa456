import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

/** A web server on loopback for one test. `hits` lists the paths that were asked for. */
export async function webServer(handle = (_request, response) => response.end('a page')) {
  const hits = [];
  const server = createServer((request, response) => {
    hits.push(request.url);
    handle(request, response);
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, hits };
}

import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer, get } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { contentPolicy } from '../../server/web/content-policy.ts';
import { tempFolder } from '../support/folders.ts';
import { servedApp } from '../support/served-app.ts';

const pageIsBuilt = existsSync('out/index.html');

function ask(app, path, headers = {}) {
  return new Promise((resolve, reject) => {
    get({ host: '127.0.0.1', port: app.port, path, headers, agent: false })
      .on('response', async (response) => {
        resolve({ status: response.statusCode, headers: response.headers, body: await text(response) });
      })
      .on('upgrade', (response, socket) => {
        socket.destroy();
        resolve({ status: 101, headers: response.headers });
      })
      .on('error', reject);
  });
}

const upgrade = (app, headers) =>
  ask(app, '/ws', {
    connection: 'Upgrade',
    upgrade: 'websocket',
    'sec-websocket-version': '13',
    'sec-websocket-key': Buffer.alloc(16).toString('base64'),
    'sec-websocket-protocol': `rookery, ${app.token}`,
    ...headers,
  });

async function otherServer(port = 0) {
  const urls = [];
  const server = createServer((request, response) => response.end(String(urls.push(request.url))));
  await once(server.listen(port, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { port: server.address().port, urls };
}

test('a wrong Host, Origin or token gets 403 before any upgrade', async () => {
  const app = await servedApp();
  for (const headers of [
    { host: 'rookery.example' },
    { host: `localhost.example:${app.port}` },
    { origin: 'https://site.example' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
    { 'sec-websocket-protocol': 'rookery' },
    { 'sec-websocket-protocol': `rookery, ${'0'.repeat(app.token.length)}` },
    { 'sec-websocket-protocol': app.token },
  ]) {
    expect((await upgrade(app, headers)).status, JSON.stringify(headers)).toBe(403);
  }
  expect((await ask(app, '/', { host: 'rookery.example' })).status).toBe(403);
});

test('a forwarded port is let in, and the token is not echoed', async () => {
  const app = await servedApp();
  const accepted = await upgrade(app, { host: 'localhost:9000', origin: 'http://localhost:9000' });
  expect(accepted).toMatchObject({ status: 101, headers: { 'sec-websocket-protocol': 'rookery' } });
});

test.runIf(pageIsBuilt)('the page holds no data, and its assets are compressed and cached', async () => {
  const app = await servedApp();
  const page = await ask(app, '/?thread=abc');
  expect(page.status).toBe(200);
  expect(page.headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self'( 'sha256-\S+')+;/);
  expect(page.body).not.toMatch(new RegExp(`${app.token}|${app.folder}`));
  const [script] = /\/_next\/static\/[^"]+\.js/.exec(page.body);
  expect((await ask(app, script, { 'accept-encoding': 'gzip, br' })).headers).toMatchObject({
    'content-encoding': 'br',
    'cache-control': 'max-age=31536000, immutable',
  });
  expect((await ask(app, script)).body).toBe(readFileSync(join('out', script), 'utf8'));
});

test('nothing outside the built page is served', async () => {
  const app = await servedApp();
  for (const path of [
    '/../bin/rookery.js',
    '/%2e%2e/bin/rookery.js',
    '/..%2fbin/rookery.js',
    '/..\\bin/rookery.js',
    '/%00.js',
  ]) {
    expect((await ask(app, path)).status, path).toBe(404);
  }
});

test('the content policy names inline scripts by their hash', () => {
  const policy = contentPolicy('<script src="/a.js"></script><script>alert(1)</script>', 'localhost:1');
  expect(policy).toContain("script-src 'self' 'sha256-bhHHL3z2vDgxUt0W3dWQOrprscmda2Y5pLsLg4GF+pI=';");
});

test('the token is private, and outlasts a restart', async () => {
  const app = await servedApp();
  const { token } = app;
  expect(statSync(join(app.home, 'token')).mode & 0o777).toBe(0o600);
  expect((await app.stop('SIGINT')).code).toBe(0);
  await app.start();
  expect(app.token).toBe(token);
});

test('a second start opens the running server on its own folder, with a ticket that works once', async () => {
  const tools = tempFolder({ browser: '#!/bin/sh\nprintf %s "$1" > "$0.new" && mv "$0.new" "$0.url"\n' });
  chmodSync(join(tools, 'browser'), 0o755);
  const app = await servedApp({ env: { BROWSER: join(tools, 'browser') } });
  const query = new URLSearchParams({ folder: tools });
  expect(await app.launch([tools]).done).toEqual({
    code: 0,
    output: `Rookery is already running:\nhttp://localhost:${app.port}/?${query}#token=${app.token}\n`,
  });

  await expect.poll(() => existsSync(join(tools, 'browser.url')), { timeout: 30_000 }).toBe(true);
  const { pathname, search } = new URL(readFileSync(join(tools, 'browser.url'), 'utf8'));
  expect(search).not.toContain(app.token);
  expect((await ask(app, pathname + search)).headers.location).toBe(`/?${query}#token=${app.token}`);
  expect((await ask(app, pathname + search)).headers.location).toBe(`/?${query}`);
  expect((await ask(app, `/open?ticket=${Date.now()}.forged`)).headers.location).toBe('/');
});

test('a port that something else took after a crash is passed over, and never sent the token', async () => {
  const app = await servedApp();
  await app.stop('SIGKILL');
  const other = await otherServer(app.port);
  await app.start();
  expect(app.port).toBeGreaterThan(other.port);
  expect(app.server.output).toContain(`Port ${other.port} is in use, so Rookery took ${app.port}.`);
  expect(other.urls.join()).not.toContain(app.token);
});

test('a missing folder, a file and a damaged token each get a clear error', async () => {
  const app = await servedApp({ files: { 'a.txt': '' } });
  expect((await app.launch(['./absent']).done).output).toMatch(/absent/);
  expect((await app.launch(['./a.txt']).done).output).toMatch(/no folder.*a\.txt/);
  writeFileSync(join(app.home, 'token'), '');
  expect(await app.launch([]).done).toMatchObject({ code: 1, output: expect.stringContaining('token is damaged') });
});

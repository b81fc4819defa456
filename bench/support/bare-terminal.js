// The least that puts a shell in a page: node-pty, ws and xterm, with no mirror and no flow control.
// Prints its address, then serves the folder that it was started in.
import { createServer } from 'node:http';
import { buildSync } from 'esbuild';
import { spawn } from 'node-pty';
import { WebSocketServer } from 'ws';

const [cols, rows] = process.argv.slice(2).map(Number);
const contents = `
  import '@xterm/xterm/css/xterm.css';
  import { Terminal } from '@xterm/xterm';
  const term = new Terminal({ cols: ${cols}, rows: ${rows}, fontSize: 13 });
  term.open(document.body);
  const socket = new WebSocket(location.href.replace('http', 'ws'));
  socket.onmessage = ({ data }) => term.write(data);
  term.onData((keys) => socket.send(keys));
`;
const resolveDir = new URL('.', import.meta.url).pathname;
const [script, style] = buildSync({
  stdin: { contents, resolveDir },
  bundle: true,
  write: false,
  outdir: '.',
}).outputFiles;
const html = `<!doctype html><meta charset="utf-8"><style>${style.text}</style><body><script>${script.text}</script>`;

const server = createServer((_, response) => response.setHeader('content-type', 'text/html').end(html));
const secret = crypto.randomUUID();
new WebSocketServer({ server, path: `/${secret}` }).on('connection', (socket) => {
  const shell = spawn('/bin/bash', [], { cols, rows });
  shell.onData((text) => socket.send(text));
  socket.on('message', (keys) => shell.write(keys.toString()));
  socket.on('close', () => shell.kill());
});
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/${secret}`));

import { createRequire } from 'node:module';
import { call } from '../../tests/support/model/index.js';

const server = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-everything/dist/index.js');

export default () => ({
  files: {
    '.mcp.json': JSON.stringify({ mcpServers: { maths: { command: 'node', args: [server] } } }),
    '.agents/skills/release/SKILL.md': '---\ndescription: Cut a release\n---\nTag it.',
  },
  respond({ said, results, tools }) {
    if (results.length > 0) return `The server says: ${results[0].text}`;
    if (said.includes('Tag it.')) return 'Following the release skill.';
    return tools.includes('mcp__maths__get-sum')
      ? call('mcp__maths__get-sum', { a: 2, b: 40 })
      : 'I have no such tool.';
  },
});

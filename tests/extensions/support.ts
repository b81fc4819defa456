import { createRequire } from 'node:module';

/** The script of one of the protocol's reference servers. */
export const referenceServer = (name) =>
  createRequire(import.meta.url).resolve(`@modelcontextprotocol/server-${name}/dist/index.js`);

export const noticesOf = ({ events }) => events.filter(({ type }) => type === 'notice').map(({ text }) => text);

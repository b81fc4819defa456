import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';

/** Everything below `folder`, byte for byte and with modes, in a form that compares well. */
export function treeOf(folder: string | Buffer, prefix = ''): Record<string, string> {
  const tree = {};
  for (const name of readdirSync(folder, 'buffer')) {
    const path = Buffer.concat([Buffer.from(folder), Buffer.from('/'), name]);
    const key = prefix + name.toString('latin1');
    const stats = lstatSync(path);
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isSymbolicLink()) tree[key] = `-> ${readlinkSync(path, 'latin1')}`;
    else if (stats.isDirectory()) Object.assign(tree, { [`${key}/`]: mode }, treeOf(path, `${key}/`));
    else if (stats.isFile()) tree[key] = `${mode} ${readFileSync(path, 'latin1')}`;
  }
  return tree;
}

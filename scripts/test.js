// `npm test`: Vitest, then Cypress against the built app.
import { succeeds } from './shell.js';

await import('./ready.js');

const npx = (args, options) => succeeds('npx', args, options);

function browserTestsPass() {
  const runnable = () => npx(['cypress', 'verify'], { stdio: 'ignore' });
  if (runnable() || (npx(['cypress', 'install'], { timeout: 600_000 }) && runnable())) {
    return npx(['cypress', 'run', '--project', 'cypress']);
  }
  const rule = '!'.repeat(100);
  console.error(
    `\n${rule}\nBROWSER TESTS WERE SKIPPED: Cypress cannot be run here. \`npx cypress verify\` says why.\n${rule}`,
  );
  return !process.argv.includes('--require-browser');
}

const results = [npx(['vitest', 'run']), browserTestsPass()];
process.exitCode = results.every(Boolean) ? 0 : 1;

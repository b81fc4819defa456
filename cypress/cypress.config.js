const { join } = require('node:path');
const { build } = require('esbuild');

module.exports = {
  video: false,
  viewportWidth: 1400,
  viewportHeight: 860,
  defaultCommandTimeout: 20_000,
  numTestsKeptInMemory: 0,
  fixturesFolder: false,
  screenshotsFolder: 'screenshots',
  downloadsFolder: 'downloads',
  // Cypress would otherwise remove these from the page's content policy.
  experimentalCspAllowList: ['default-src', 'script-src', 'form-action'],
  e2e: {
    specPattern: 'e2e/**/*.cy.js',
    supportFile: 'support/commands.js',
    async setupNodeEvents(on, config) {
      const { appTasks } = await import(join(__dirname, 'support/tasks.mjs'));
      const { baseUrl, tasks } = await appTasks();
      on('task', tasks);
      on('after:run', tasks.closeApp);
      // The default preprocessor cannot work with TypeScript 7.
      on('file:preprocessor', async ({ filePath, outputPath }) => {
        await build({ entryPoints: [filePath], outfile: outputPath, bundle: true, sourcemap: 'inline' });
        return outputPath;
      });
      return { ...config, baseUrl };
    },
  },
};

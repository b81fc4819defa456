import { defineConfig } from 'vitest/config';

const textFiles = {
  name: 'text-files',
  transform: (source, id) => (/\.(md|sql)$/.test(id) ? `export default ${JSON.stringify(source)}` : undefined),
};

export default defineConfig({
  plugins: [textFiles],
  test: {
    include: ['tests/**/*.test.ts'],
    globalSetup: 'tests/support/build.ts',
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});

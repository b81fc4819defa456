import { expect, onTestFinished } from 'vitest';
import { startApp } from './app/index.js';

/** `startApp` for one test, which fails if the API would have refused a request or the model's script threw. */
export async function servedApp(options = {}) {
  const app = await startApp(options);
  onTestFinished(async () => {
    await app.close();
    expect([...app.model.errors, ...app.model.refusals]).toEqual([]);
  });
  return app;
}

import { expect, onTestFinished } from 'vitest';
import { startModel } from './model/index.js';

export * from './model/index.js';

/** A scripted model for one test, which fails if the API would have refused a request or the script threw. */
export async function scriptedModel(respond, options = {}) {
  const model = await startModel({ respond, ...options });
  onTestFinished(async () => {
    await model.close();
    if (model.errors.length > 0) throw model.errors[0];
    expect(model.refusals).toEqual([]);
  });
  return model;
}

import { SAMPLE } from '../../demo/sample.js';
import { respond } from '../../demo/script.js';

/** The demo's goal, held while its helpers work and again in the middle of a sentence. */
export default ({ gate }) => ({
  files: SAMPLE,
  git: true,
  async respond(request) {
    const reply = respond(request);
    if (request.role === 'helper' && request.step === 1) await gate('helpers');
    const hold = reply.text?.startsWith('The auditor is right') && { silentAfter: 4, resume: gate('sentence') };
    return { ...reply, chunkMs: 2, chunkLength: 11, ...hold };
  },
});

import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { messageOf } from '../../lib/errors.ts';
import { settingsSchema } from '../../lib/settings.ts';
import { broken, type Finding } from '../doctor/finding.ts';
import * as machine from '../doctor/machine-checks.ts';
import { checkModel } from '../doctor/model-checks.ts';
import { JsonFile } from '../json-file.ts';
import { Models } from '../model/models.ts';
import { rookeryHome } from '../paths.ts';
import { redact } from '../safety/redact.ts';
import { VERSION } from './help.ts';

const MARKS: Record<Finding['state'], string> = { ok: '✓', limited: '!', broken: '✗' };

/** Opens no core, so that it can report on a home that a core could not be opened on. */
export async function doctor(args: string[]): Promise<number> {
  parseArgs({ args });
  const home = rookeryHome();
  console.log(`Rookery ${VERSION} on Node ${process.versions.node}, ${process.platform} ${process.arch}\n`);

  const database = machine.checkDatabase(home);
  const failed = (error: unknown) => broken(messageOf(error));
  const models = new Models(home, new JsonFile(join(home, 'settings.json'), settingsSchema));
  const [model, sandbox, git, terminal, search] = await Promise.all([
    checkModel(models).catch((error) => ({ settings: failed(error) })),
    machine.checkSandbox().catch(failed),
    machine.checkGit(),
    machine.checkTerminal(),
    machine.checkSearch(),
  ]);

  const findings = Object.entries({ ...model, sandbox, git, terminal, search, database, page: machine.checkPage() });
  for (const [name, { state, text }] of findings) console.log(`${MARKS[state]} ${name.padEnd(9)} ${redact(text)}`);
  return findings.some(([, { state }]) => state === 'broken') ? 1 : 0;
}

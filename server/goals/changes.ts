import type { FileDiff } from '../../lib/changes.ts';
import type { Model } from '../model/model.ts';
import { diffOfTurns } from '../safety/checkpoints/diff.ts';
import { isEnvFile } from '../safety/secrets.ts';
import type { Run } from '../threads/run.ts';

const MAX_PATCH_BYTES = 200_000;

/** What the thread's turns changed from `fromTurn` on, with as much of the patches as `reader` has room for. */
export function changesSince({ core, folder, thread }: Run, fromTurn: number, reader?: Model): Promise<FileDiff[]> {
  const patchBytes = Math.min(MAX_PATCH_BYTES, reader?.window ?? 0);
  return diffOfTurns({ home: core.home, folder, thread, fromTurn }, { patchBytes, hide: isEnvFile });
}

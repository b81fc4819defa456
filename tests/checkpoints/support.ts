import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { CLOCK_TICK_MS } from '../../server/safety/checkpoints/disk.ts';
import { changeRecorder } from '../../server/safety/checkpoints/recorder.ts';
import { tempFolder } from '../support/folders.ts';

/** A folder, a home and a thread, with turns that use the recorder as the tools do. */
export function workspace(files = {}, limits = undefined) {
  const place = { home: tempFolder(), folder: tempFolder(files), thread: 'one', limits };
  const { folder } = place;
  const shell = (command: string) => promisify(execFile)('bash', ['-c', command], { cwd: folder });
  const save = (path: string, content: string) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  };
  let turns = 0;

  function begin(options = {}) {
    // File times are coarse, so what a test has only just set up could pass for the turn's own work.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, CLOCK_TICK_MS);
    const recorder = changeRecorder({ ...place, turn: ++turns, ...options });
    const run = (command: string) => recorder.aroundCommand(() => shell(command));
    return {
      recorder,
      run,
      write: (path: string, content: string) => recorder.aroundWrite(join(folder, path), () => save(path, content)),
      finish: () => recorder.finish(),
      /** From its second command on, a turn relies on watching. */
      startWatching: () => run('true').then(() => run('true')),
    };
  }

  async function turn(command: string, options = {}) {
    const { run, finish } = begin(options);
    await run(command);
    return finish();
  }

  return { place, folder, begin, turn, shell, save, read: (path: string) => readFileSync(join(folder, path), 'utf8') };
}

import { once } from 'node:events';
import type { Socket } from 'node:net';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../lib/errors.ts';
import { oneLine } from '../../lib/format.ts';
import { killAtExit, killTree } from '../safety/commands/kill.ts';
import { Output } from '../safety/commands/output.ts';
import { type Launch, spawnWithOutput } from '../safety/commands/spawn.ts';
import type { Run } from '../threads/run.ts';
import type { Program, ProgramListener } from './program.ts';
import type { Terminal } from './terminal.ts';
import { terminals } from './terminals.ts';

const MAX_RUNNING = 8;
const GRACE_MS = 1000;
const CTRL_C = 3;
/** A burst of output is taken to be over after this much quiet. */
const QUIET_MS = 400;
const LOOK_EVERY_MS = 25;

const jobsByThread = new Map<string, Job[]>();

/** A command of the agent's that outlives its call. It runs on pipes, as `bash` does, and a terminal shows it. */
export class Job {
  #unread = new Output();
  #lastOutputAt: number | undefined;
  #terminal: Terminal | undefined;
  /** How it ended. */
  ending: string | undefined;
  failed = false;

  constructor(readonly id: number) {}

  static async start(command: string, launch: Launch, run: Run): Promise<Job> {
    const jobs = jobsByThread.get(run.thread) ?? [];
    if (jobs.filter((job) => !job.ending).length >= MAX_RUNNING) {
      throw new UserError(`${MAX_RUNNING} jobs are running already. Stop one first.`);
    }
    const job = new Job(jobs.length + 1);
    const options = { folder: run.folder, kind: 'job', title: oneLine(command, 200) } as const;
    job.#terminal = await terminals.open(options, (listener) => job.#spawn(launch, run.workspace.root, listener));
    jobsByThread.set(run.thread, [...jobs, job]);
    return job;
  }

  static find(thread: string, id: number | undefined): Job {
    const jobs = jobsByThread.get(thread) ?? [];
    const job = jobs.find((candidate) => candidate.id === id);
    if (job) return job;
    const running = jobs.filter(({ ending }) => !ending).map((other) => other.id);
    throw new UserError(
      `No job has that id. Jobs end when Rookery does. Running now: ${running.join(', ') || 'none'}.`,
    );
  }

  /** What it has printed since the last read, once it has printed something and paused, or ended, or time is up. */
  async read(waitMs: number, signal: AbortSignal): Promise<string> {
    const giveUpAt = Date.now() + waitMs;
    const paused = () => this.#lastOutputAt !== undefined && Date.now() - this.#lastOutputAt > QUIET_MS;
    while (!this.ending && !paused() && Date.now() < giveUpAt) await sleep(LOOK_EVERY_MS, undefined, { signal });
    const text = this.#unread.end();
    this.#unread = new Output();
    this.#lastOutputAt = undefined;
    return text;
  }

  async stop(): Promise<void> {
    this.#terminal?.kill();
    while (!this.ending) await sleep(LOOK_EVERY_MS);
  }

  async #spawn(launch: Launch, cwd: string, listener: ProgramListener): Promise<Program> {
    const { child, streams } = spawnWithOutput(launch, cwd);
    await once(child, 'spawn');
    const pid = child.pid as number;
    const forget = killAtExit(pid);
    let stopped = false;

    for (const stream of streams) {
      stream.on('data', (chunk: Buffer) => {
        this.#unread.push(chunk);
        this.#lastOutputAt = Date.now();
        // A pty would do this.
        listener.output(Buffer.from(chunk.toString('latin1').replaceAll('\n', '\r\n'), 'latin1'));
      });
    }
    // A job must not keep a headless run from ending.
    for (const handle of [child, ...(streams as Socket[])]) handle.unref();

    const closed = Promise.all(streams.map((stream) => finished(stream).catch(() => {})));
    child.on('exit', async (exitCode) => {
      killTree(pid, 'SIGKILL');
      forget();
      await Promise.race([closed, sleep(GRACE_MS, undefined, { ref: false })]);
      for (const stream of streams) stream.destroy();
      this.failed = !stopped && exitCode !== 0;
      this.ending = stopped || exitCode === null ? 'was stopped' : `exited with code ${exitCode}`;
      listener.exited(exitCode);
    });

    const signalTree = (signal: NodeJS.Signals) =>
      child.exitCode === null && !child.signalCode && killTree(pid, signal);
    const kill = () => {
      stopped = true;
      signalTree('SIGTERM');
      setTimeout(signalTree, GRACE_MS, 'SIGKILL').unref();
    };
    return {
      kill,
      write: (keys) => keys.includes(CTRL_C) && kill(),
      resize() {},
      hold(held) {
        for (const stream of streams) held ? stream.pause() : stream.resume();
      },
    };
  }
}

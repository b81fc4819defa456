import { isatty } from 'node:tty';

const SHUTDOWN_MS = 5000;

/** Keeps the process up through faults, and ends it in good order on a signal. */
export function runUntilSignalled(shutDown: () => Promise<void>): void {
  // One thread's fault must not end every other thread, and the user's shells with them.
  process.on('uncaughtException', (error) => console.error('Rookery carries on after this fault:', error));

  let stopping = false;
  async function stop() {
    // npm passes on the Ctrl-C that the terminal has sent already.
    if (stopping) return;
    stopping = true;
    setTimeout(() => process.exit(1), SHUTDOWN_MS);
    await shutDown();
    process.exit();
  }
  process.on('SIGINT', stop).on('SIGTERM', stop);

  // Node undoes what `nohup` asks for, so that is recognised by its output going to a file.
  const onTerminal = isatty(1) || isatty(2);
  process.on('SIGHUP', () => onTerminal && stop());
}

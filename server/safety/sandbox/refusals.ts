import { hasNetwork } from '../rules.ts';
import type { CommandResult } from '../run-command.ts';

const FILE_REFUSED = /read-only file system|EROFS|resource busy|EBUSY|operation not permitted|EPERM/i;
const NETWORK_REFUSED =
  /ECONNREFUSED|ENETUNREACH|EAI_AGAIN|ENOTFOUND|unreachable|connection refused|(not|n't|failed to) (resolve|connect)|name resolution|fetch failed/i;

const LIMITS = {
  files:
    'it can write only in the folder and $TMPDIR, and not to .git or to files too large for the checkpoint, ' +
    'because that could not be undone',
  network:
    "it has no network, and cannot reach this machine's servers " +
    '(the user can grant that to this folder with /permissions network on)',
};

/** The kernel's refusals look like any other error, so the agent is told which limit it may have met. */
export function explainRefusal({ output, exitCode }: CommandResult, folder: string): string {
  const met = [
    ...(FILE_REFUSED.test(output) ? [LIMITS.files] : []),
    ...(NETWORK_REFUSED.test(output) && !hasNetwork(folder) ? [LIMITS.network] : []),
  ];
  if (met.length === 0)
    return exitCode === 0 ? '' : '\n[It ran in the sandbox: no credentials, a private /tmp, and a read-only .git.]';
  const next =
    'If that is what stopped it and it is needed, repeat it with outside_sandbox: true, which asks the user.';
  return `\n[It ran in the sandbox, where ${met.join(', and ')}. ${next}]`;
}

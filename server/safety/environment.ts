import { redact, secretCount } from './redact.ts';
import { isApiKeyName } from './secrets.ts';

export type Environment = Record<string, string>;

/** Nobody is at the keyboard of an agent's command. */
const UNATTENDED = { GIT_EDITOR: 'true', GIT_PAGER: 'cat', GIT_TERMINAL_PROMPT: '0', PAGER: 'cat', NO_COLOR: '1' };

let cached: { secrets: number; environment: Environment } | undefined;

/** This process's environment for a program that an agent starts: no API key and no token, under any name. */
export function commandEnvironment(): Environment {
  if (cached?.secrets !== secretCount()) {
    const kept = Object.entries(process.env).flatMap(([name, value = '']) =>
      isApiKeyName(name) || redact(value) !== value ? [] : [[name, value] as const],
    );
    cached = { secrets: secretCount(), environment: { ...Object.fromEntries(kept), ...UNATTENDED } };
  }
  return cached.environment;
}

import { redact } from '../safety/redact.ts';

/** Text from models and files must not steer the user's terminal. */
export const printable = (text: string) => redact(text).replace(/[^\P{Cc}\n\t]/gu, '');

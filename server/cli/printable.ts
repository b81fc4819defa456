import { redact } from '../safety/redact.ts';

/** Text from models and files must not steer the user's terminal. A diff must keep its CRLF, to apply. */
export const printable = (text: string) => redact(text).replace(/(?!\r\n)[^\P{Cc}\n\t\f]/gu, '');

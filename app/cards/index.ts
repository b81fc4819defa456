import type { ComponentType } from 'react';
import type { EventOf, ThreadEvent } from '../../lib/events.ts';
import { CommandEcho, Notice, UserMessage } from './messages.tsx';

type Cards = { [Type in ThreadEvent['type']]?: ComponentType<{ event: EventOf<Type> }> };

/** What each type of event shows in a transcript. A type that is not here shows nothing. */
export const CARDS: Cards = {
  user: UserMessage,
  command: CommandEcho,
  notice: Notice,
};

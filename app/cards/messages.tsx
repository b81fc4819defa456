import type { EventOf } from '../../lib/events.ts';

export const UserMessage = ({ event }: { event: EventOf<'user'> }) => <p>{event.text}</p>;
export const CommandEcho = ({ event }: { event: EventOf<'command'> }) => <p>{event.text}</p>;
export const Notice = ({ event }: { event: EventOf<'notice'> }) => <p>{event.text}</p>;

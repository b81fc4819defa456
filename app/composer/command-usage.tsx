import { parseCommand } from '../../lib/commands.ts';
import { useFolder } from '../client/session.ts';
import { useRequest } from '../client/use-request.ts';

/** The arguments of the command that is being typed. */
export function CommandUsage({ text }: { text: string }) {
  const folder = useFolder();
  const typed = /^\/\S+\s/.test(text) ? parseCommand(text)?.name : undefined;
  const { value: commands } = useRequest('commands', typed ? { folder } : null);
  const command = commands?.find(({ name, aliases }) => [name, ...aliases].includes(typed ?? ''));
  if (!command?.usage) return null;
  return (
    <p data-usage className="border-b border-line px-[1ch] py-1 text-xs/5 text-dim">
      /{command.name} {command.usage}
    </p>
  );
}

import type { TerminalInfo } from '../../lib/terminal.ts';
import { Button } from '../ui/button.tsx';

const MARKS: Record<TerminalInfo['kind'], string> = { shell: '', command: '! ', job: '⚙ ' };

interface Props {
  terminals: TerminalInfo[];
  active: number | undefined;
  onChoose(id: number): void;
  onClose(id: number): void;
  onOpen(): void;
}

export function TerminalTabs({ terminals, active, onChoose, onClose, onOpen }: Props) {
  return (
    <nav
      aria-label="Terminals"
      className="flex min-w-0 flex-1 items-center gap-1 overflow-x-auto [scrollbar-width:none]"
    >
      {terminals.map(({ id, title, kind, running }) => (
        <span
          key={id}
          className={`flex min-w-[7ch] gap-1.5 rounded px-1.5 ${id === active ? 'bg-raised' : 'text-dim'}`}
        >
          <button
            type="button"
            aria-current={id === active}
            title={title}
            className="max-w-[24ch] truncate hover:text-ink"
            onClick={() => onChoose(id)}
          >
            {MARKS[kind]}
            {title}
          </button>
          {!running && <span className="shrink-0 text-dim">ended</span>}
          <Button look="quiet" aria-label={`Close ${title}`} onClick={() => onClose(id)}>
            ×
          </Button>
        </span>
      ))}
      <Button
        look="quiet"
        className="sticky right-0 bg-page px-1.5"
        aria-label="New terminal"
        title="New terminal"
        onClick={onOpen}
      >
        +
      </Button>
    </nav>
  );
}

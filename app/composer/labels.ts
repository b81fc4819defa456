import type { Mode } from '../../lib/options.ts';
import type { Tone } from '../ui/tone.ts';

export const MODE_LABELS: Record<Mode, { name: string; help: string; tone: Tone }> = {
  plan: { name: 'plan', help: 'Reads and thinks. Changes nothing and runs nothing.', tone: 'accent' },
  default: { name: 'default mode', help: 'Asks before each write and each command.', tone: 'dim' },
  'auto-review': { name: 'auto review', help: 'Works in the folder, sandboxed. Asks to go beyond it.', tone: 'good' },
  'take-the-wheel': { name: 'take the wheel', help: 'Never asks, and has no sandbox.', tone: 'bad' },
};

export const shortModel = (id: string): string => id.replace(/^claude-/, '').replace(/-\d{8}$/, '');

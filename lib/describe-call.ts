import type { ToolCall } from './content.ts';
import { oneLine } from './format.ts';

const SUBJECT_FIELDS = ['description', 'command', 'pattern', 'path', 'sql', 'url', 'summary', 'name'];

/** A tool call as one line. The input is the model's, so nothing about it is assumed. */
export function describeCall({ name, input }: Pick<ToolCall, 'name' | 'input'>): { name: string; subject: string } {
  const fields: Record<string, unknown> = typeof input === 'object' && input !== null ? { ...input } : {};
  const subject = SUBJECT_FIELDS.map((field) => fields[field]).find((value) => typeof value === 'string');
  return {
    name: name === 'task' && typeof fields.kind === 'string' ? `task(${fields.kind})` : name,
    subject: oneLine(subject ?? '', 160),
  };
}

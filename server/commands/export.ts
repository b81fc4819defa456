import type { Outcome } from '../../lib/commands.ts';
import { describeCall } from '../../lib/describe-call.ts';
import { MAIN, type ThreadEvent } from '../../lib/events.ts';
import { describeFlock } from '../../lib/flock.ts';
import { clip } from '../../lib/format.ts';
import { describeProof } from '../../lib/goal-text.ts';
import { oneOf } from '../../lib/parse.ts';
import type { Thread } from '../../lib/thread.ts';
import { formatReport } from '../../lib/verify.ts';
import { describeCheck } from '../goals/briefs.ts';
import { type CommandContext, done } from './command.ts';
import { existing } from './threads.ts';

const RESULT_LENGTH = 4000;

/** The page saves it as a download, and the CLI prints it. Nothing is put in the user's folder. */
export function exportThread(context: CommandContext): Outcome {
  const isJson = oneOf(['markdown', 'md', 'json'], context.args || 'markdown', 'The format') === 'json';
  const thread = existing(context);
  const events = context.core.log.find({ thread: thread.id, ...(!isJson && { agent: MAIN }) });
  const text = isJson ? JSON.stringify({ thread, events }, null, 2) : toMarkdown(thread, events);
  if (context.headless) return done(text);
  const name = `rookery-${thread.id}.${isJson ? 'json' : 'md'}`;
  return { ...done(`Saved as ${name}.`), page: { type: 'download', name, text } };
}

function toMarkdown({ title, folder }: Thread, events: ThreadEvent[]): string {
  return `${[`# ${title}`, `In ${folder}`, ...events.flatMap(markdownOf)].join('\n\n')}\n`;
}

function markdownOf(event: ThreadEvent): string[] {
  switch (event.type) {
    case 'user':
    case 'command':
      return ['## You', event.text];
    case 'assistant':
      return event.content.flatMap((block) => {
        if (block.type === 'text') return [block.text];
        return block.type === 'tool_use' ? [fenced(`⚙ ${Object.values(describeCall(block)).join(' ')}`)] : [];
      });
    case 'tool.result':
      return [fenced(clip(event.diff ?? event.text, RESULT_LENGTH))];
    case 'notice':
      return [fenced(event.text)];
    case 'check.ran':
      return [fenced(describeCheck(event.check))];
    case 'verified':
      return [fenced(formatReport(event.report))];
    case 'audit':
      return [`**Audit ${event.pass ? 'passed' : 'failed'}**`, fenced(event.findings.join('\n'))];
    case 'goal.status':
      if (event.status === 'running') return [];
      return [`**Goal ${event.status}** ${event.proof ? `\n\n${describeProof(event.proof)}` : event.reason}`];
    case 'flock.ended':
      return [describeFlock(event.result)];
    case 'turn.ended':
      return event.status === 'complete' ? [] : [`**${event.status}**: ${event.text}`];
    default:
      return [];
  }
}

/** The fence is longer than any run of backticks in the text, so the text cannot end it. */
function fenced(text: string): string {
  const fence = '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
  return `${fence}\n${text.trimEnd()}\n${fence}`;
}

import type { Receipt, StoredTable } from '../../../lib/receipt.ts';
import type { Agent } from '../../agent/agent.ts';
import { checkCitations } from './citations.ts';
import { checkClaimsOfReading } from './claims-of-reading.ts';
import type { Coverage } from './coverage.ts';
import { Evidence } from './evidence.ts';
import { FENCE } from './fences.ts';

/** Holds an answer against what the helper was shown, and takes out its tables. */
export async function checkAnswer(
  agent: Agent,
  answer: string,
  coverage: Coverage,
): Promise<Pick<Receipt, 'flags' | 'tables'>> {
  const evidence = new Evidence(agent);
  const prose = answer.replace(FENCE, '');
  let flags = [...checkClaimsOfReading(prose, coverage, evidence), ...checkCitations(prose, evidence)];
  const tables: StoredTable[] = [];
  for (const [, , , language = '', body = ''] of answer.matchAll(FENCE)) {
    if (!/^(csv|tsv|text|)$/i.test(language) || !/^.*source/i.test(body.trimStart())) continue;
    const { checkTable } = await import('./tables.ts');
    const name = `helper:${agent.id}${tables.length > 0 ? `.${tables.length + 1}` : ''}`;
    const checked = await checkTable(name, body.trim(), evidence);
    flags = flags.concat(checked.flags);
    if (checked.table) tables.push(checked.table);
  }
  return { flags: [...new Set(flags)], ...(tables.length > 0 && { tables }) };
}

import type { IFunctionIdentifier, Terminal } from '@xterm/xterm';

const CSI_QUERIES: IFunctionIdentifier[] = [
  { final: 'c' },
  { prefix: '>', final: 'c' },
  { final: 'n' },
  { prefix: '?', final: 'n' },
  { intermediates: '$', final: 'p' },
  { prefix: '?', intermediates: '$', final: 'p' },
];
const COLOR_CODES = [4, 10, 11, 12];

/**
 * A program must get one answer to a query, however many tabs show it, so the server's copy of the screen answers.
 * That copy has no colours: the tab that has the keyboard answers for those.
 */
export function leaveQueriesToServer({ parser }: Terminal): void {
  for (const query of CSI_QUERIES) parser.registerCsiHandler(query, () => true);
  parser.registerDcsHandler({ intermediates: '$', final: 'q' }, () => true);
  for (const code of COLOR_CODES) parser.registerOscHandler(code, (data) => data.endsWith('?') && !document.hasFocus());
}

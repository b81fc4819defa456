// The grammars are large, so this file is loaded when code is first shown.
import type { RootContent } from 'hast';
import { common, createLowlight } from 'lowlight';

export interface Span {
  text: string;
  className?: string | undefined;
}

const lowlight = createLowlight(common);

/** The spans of each line, or nothing for a language that has no grammar. */
export function highlight(code: string, language: string): Span[][] | undefined {
  if (!lowlight.registered(language)) return;
  const lines: Span[][] = [[]];
  const visit = (node: RootContent, className?: string) => {
    if (node.type === 'element') {
      for (const child of node.children) visit(child, [node.properties.className].flat().join(' '));
    } else if (node.type === 'text') {
      for (const [index, text] of node.value.split('\n').entries()) {
        if (index > 0) lines.push([]);
        lines.at(-1)?.push({ text, className });
      }
    }
  };
  for (const node of lowlight.highlight(language, code).children) visit(node);
  return lines;
}

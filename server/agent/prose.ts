// Pieces of what the harness writes for models.

export const bullets = (lines: string[]): string => lines.map((line) => `- ${line}`).join('\n');

/** The text cannot close its own tag, and so pass what follows off as the harness's. */
export const tagged = (tag: string, text: string): string =>
  `<${tag}>\n${text.replaceAll(`</${tag}>`, `<\\/${tag}>`)}\n</${tag}>`;

export const paragraphs = (...parts: (string | false | null | undefined)[]): string =>
  parts.filter(Boolean).join('\n\n');

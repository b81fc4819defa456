// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it removes
const ESCAPE_SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))/g;

/** A program's output without colours, and with only the last state of each progress line. */
export function plainOutput(text: string): string {
  const lines = text.replace(ESCAPE_SEQUENCE, '').trimEnd().split(/\r?\n/);
  return lines.map((line) => line.slice(line.lastIndexOf('\r') + 1)).join('\n');
}

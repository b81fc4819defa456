import { type Extracted, joinCells, withSuperscript } from '../places.ts';
import { Unreadable } from '../unreadable.ts';
import { ListNumbers } from './docx-lists.ts';
import { OfficePackage } from './office.ts';

/** Deleted and moved-away text, earlier formatting, and the second copy of each text box. */
const SKIPPED = new Set(['del', 'moveFrom', 'pPrChange', 'rPrChange', 'tcPrChange', 'tabs', 'Fallback']);
const CHARACTERS: Record<string, string> = { tab: '\t', br: '\n', cr: '\n', noBreakHyphen: '-' };
const SIDE_PARTS = ['footnotes', 'endnotes', 'header', 'footer', 'comments'];

const PLAIN = { hidden: false, struck: false, raised: false };
const isOn = (value: string | undefined) => !/^(0|false|off)$/.test(value ?? '');

interface Paragraph {
  text: string;
  style?: string;
  list?: string;
  level?: number;
}

/** The text as it stands with all tracked changes accepted: the body, then notes, headers, footers and comments. */
export function readDocx(bytes: Uint8Array): Extracted {
  const office = new OfficePackage(bytes);
  const main = office.mainPart('document');
  const relations = office.relations(main);
  const numbers = new ListNumbers(office, relations);
  const extracted: Extracted = { lines: readPart(office, main, numbers), sections: [], scannedPages: [] };
  for (const part of SIDE_PARTS) {
    const texts = relations.filter(({ type }) => type === part).map((it) => readPart(office, it.part, numbers));
    const lines = [...new Map(texts.map((text) => [text.join('\n'), text])).values()].flat();
    if (lines.length > 0) extracted.sections.push({ line: extracted.lines.length + 1, part });
    extracted.lines = extracted.lines.concat(lines);
  }
  if (extracted.lines.length === 0 && relations.some(({ type }) => type === 'image')) {
    throw new Unreadable('it has no text, only pictures, and needs OCR');
  }
  return extracted;
}

function readPart(office: OfficePackage, part: string, numbers: ListNumbers): string[] {
  const lines: string[] = [];
  // Stacks, because text boxes nest paragraphs and cells nest tables.
  const paragraphs: Paragraph[] = [];
  const rows: string[][] = [];
  /** How many columns each open cell spans. */
  const spans: number[] = [];
  let skipping = 0;
  let inText = false;
  let note = '';
  let run = PLAIN;

  const emit = (text: string) => {
    const cells = rows.at(-1);
    if (cells) cells.push(`${cells.pop() ?? ''} ${text}`);
    else for (const line of text.split('\n')) if (line.trim()) lines.push(line.trimEnd());
  };
  const append = (text: string) => {
    const paragraph = paragraphs.at(-1);
    if (paragraph) paragraph.text += text;
  };

  office.walk(part, {
    open(tag, attribute) {
      if (SKIPPED.has(tag)) skipping++;
      if (skipping > 0) return;
      const paragraph = paragraphs.at(-1);
      inText = tag === 't';
      if (tag === 'p') paragraphs.push({ text: '' });
      else if (tag === 'r') run = PLAIN;
      else if (tag === 'vanish') run = { ...run, hidden: isOn(attribute('val')) };
      else if (tag === 'strike' || tag === 'dstrike') run = { ...run, struck: run.struck || isOn(attribute('val')) };
      else if (tag === 'vertAlign') run = { ...run, raised: attribute('val') === 'superscript' };
      else if (tag === 'tr') rows.push([]);
      else if (tag === 'tc') {
        rows.at(-1)?.push('');
        spans.push(1);
      } else if (tag === 'gridSpan') spans.splice(-1, 1, Number(attribute('val')));
      else if (tag === 'pStyle' && paragraph) paragraph.style = attribute('val');
      else if (tag === 'numId' && paragraph) paragraph.list = attribute('val');
      else if (tag === 'ilvl' && paragraph) paragraph.level = Number(attribute('val'));
      else if (tag === 'footnote' || tag === 'endnote') note = attribute('id') ?? '';
      else if (tag === 'footnoteRef' || tag === 'endnoteRef') append(`[^${note}]`);
      else if (tag === 'footnoteReference' || tag === 'endnoteReference') append(`[^${attribute('id')}]`);
      else append(CHARACTERS[tag] ?? '');
    },
    text(text) {
      const paragraph = paragraphs.at(-1);
      if (!inText || skipping > 0 || run.hidden || !paragraph) return;
      if (run.raised) paragraph.text = withSuperscript(paragraph.text, text);
      else if (!run.struck) paragraph.text += text;
      else paragraph.text = `${paragraph.text}~~${text}~~`.replace('~~~~', '');
    },
    close(tag) {
      inText = false;
      if (SKIPPED.has(tag)) skipping--;
      if (skipping > 0) return;
      if (tag === 'tc') for (let span = spans.pop() ?? 1; span > 1; span--) rows.at(-1)?.push('');
      if (tag === 'tr') emit(joinCells(rows.pop() ?? []));
      const paragraph = tag === 'p' ? paragraphs.pop() : undefined;
      if (!paragraph?.text.trim()) return;
      const heading = '#'.repeat(Number(paragraph.style?.match(/^heading([1-6])$/i)?.[1] ?? 0));
      emit([heading, numbers.next(paragraph), paragraph.text].filter(Boolean).join(' '));
    },
  });
  return lines;
}

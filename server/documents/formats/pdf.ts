import type { Extracted, Section } from '../places.ts';
import { Unreadable } from '../unreadable.ts';
import { layOut, type OpenTable, type Piece } from './pdf-layout.ts';

type Pdf = Awaited<ReturnType<typeof import('unpdf').getDocumentProxy>>;
type Page = Awaited<ReturnType<Pdf['getPage']>>;

/** Scanners add a line of real text, such as their name or a page number. */
const STAMP_CHARACTERS = 50;
const BLANK_PAGE_OPERATIONS = 100;

export async function readPdf(bytes: Uint8Array): Promise<Extracted> {
  const { getDocumentProxy } = await import('unpdf');
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }).catch((error: Error) => {
    throw error.name === 'PasswordException' ? new Unreadable('it is locked with a password') : error;
  });
  try {
    const pages: string[][] = [];
    const table: OpenTable = { columns: [] };
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number);
      pages.push(layOut([...(await textOf(page)), ...(await formValuesOf(page))], table));
      page.cleanup();
    }
    const sections: Section[] = [];
    let line = 1;
    for (const [index, lines] of pages.entries()) {
      if (lines.length > 0) sections.push({ line, page: index + 1 });
      line += lines.length;
    }
    return { lines: pages.flat(), sections, scannedPages: await scansAmong(pdf, pages) };
  } finally {
    await pdf.loadingTask.destroy();
  }
}

async function textOf(page: Page): Promise<Piece[]> {
  const { items } = await page.getTextContent();
  return items.flatMap((item) => {
    if (!('str' in item) || item.str.trim() === '') return [];
    const [a, b, c, d, x, y] = item.transform;
    // Measured along the text's own direction, so that a turned page reads like an upright one.
    const angle = Math.atan2(b, a);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const left = x * cos + y * sin;
    const direction = Math.round((angle * 18) / Math.PI);
    return { text: item.str, left, right: left + item.width, y: x * sin - y * cos, size: Math.hypot(c, d), direction };
  });
}

/** What was typed into a form is not part of the page's content. */
async function formValuesOf(page: Page): Promise<Piece[]> {
  const annotations = await page.getAnnotations();
  return annotations.flatMap(({ fieldValue, checkBox, radioButton, buttonValue, hidden, rect }) => {
    const ticked = radioButton ? fieldValue === buttonValue : fieldValue && fieldValue !== 'Off';
    const text = checkBox || radioButton ? `[${ticked ? 'x' : ' '}]` : [fieldValue ?? []].flat().join(', ');
    if (hidden || !text.trim()) return [];
    const [left, bottom, right, top] = rect;
    return { text, left, right, y: 3 - (bottom + top) / 2, size: 10, direction: 0 };
  });
}

async function scansAmong(pdf: Pdf, pages: string[][]): Promise<number[]> {
  // Telling a scan from a blank page decodes its picture, which is not worth it when there is no text anyway.
  if (pages.every((lines) => lines.length === 0)) return pages.map((_, index) => index + 1);
  const isOnlyStamped = pages.every((lines) => lines.join('').length <= STAMP_CHARACTERS);
  const { OPS } = await (await import('unpdf')).getResolvedPDFJS();
  const pictures = [OPS.paintImageXObject, OPS.paintInlineImageXObject, OPS.paintImageMaskXObject];
  const scans: number[] = [];
  for (const [index, lines] of pages.entries()) {
    if (lines.length > 0 && !isOnlyStamped) continue;
    const page = await pdf.getPage(index + 1);
    const { fnArray } = await page.getOperatorList();
    const hasOutlinedText = lines.length === 0 && fnArray.length > BLANK_PAGE_OPERATIONS;
    if (hasOutlinedText || fnArray.some((operation) => pictures.includes(operation))) scans.push(index + 1);
    page.cleanup();
  }
  return scans;
}

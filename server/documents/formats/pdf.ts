import type { Extracted } from '../places.ts';
import { Unreadable } from '../unreadable.ts';
import { layOut, type Piece } from './pdf-layout.ts';

type Pdf = Awaited<ReturnType<typeof import('unpdf').getDocumentProxy>>;
type Page = Awaited<ReturnType<Pdf['getPage']>>;

export async function readPdf(bytes: Uint8Array): Promise<Extracted> {
  const { getDocumentProxy } = await import('unpdf');
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }).catch((error: Error) => {
    throw error.name === 'PasswordException' ? new Unreadable('it is locked with a password') : error;
  });
  try {
    const extracted: Extracted = { lines: [], sections: [], scannedPages: [] };
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number);
      const lines = layOut([...(await textOf(page)), ...(await formValuesOf(page))]);
      if (lines.length > 0) extracted.sections.push({ line: extracted.lines.length + 1, page: number });
      // Telling a scan from a blank page decodes its picture, which is only worth it among pages with text.
      else extracted.scannedPages.push(number);
      for (const line of lines) extracted.lines.push(line);
      page.cleanup();
    }
    if (extracted.lines.length > 0) extracted.scannedPages = await withoutBlank(pdf, extracted.scannedPages);
    return extracted;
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

async function withoutBlank(pdf: Pdf, numbers: number[]): Promise<number[]> {
  const drawn: number[] = [];
  for (const number of numbers) {
    const page = await pdf.getPage(number);
    const { OPS } = await (await import('unpdf')).getResolvedPDFJS();
    const pictures = [OPS.paintImageXObject, OPS.paintInlineImageXObject, OPS.paintImageMaskXObject];
    const { fnArray } = await page.getOperatorList();
    // Text that was turned into outlines takes hundreds of operations; a blank page takes a few.
    if (fnArray.length > 100 || fnArray.some((operation) => pictures.includes(operation))) drawn.push(number);
    page.cleanup();
  }
  return drawn;
}

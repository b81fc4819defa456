import type { Evidence } from '../../../lib/verify.ts';
import { lineNumber, placeName } from '../parts.ts';
import { type Assessment, unitsShown } from './assess.ts';

const MAX_QUOTES = 3;
const MAX_QUOTE_CHARS = 400;

export function evidenceOf(assessment: Assessment): Evidence[] {
  const { path, outline } = assessment.scope.layout;
  return unitsShown(assessment)
    .slice(0, MAX_QUOTES)
    .map(({ text, first, last }) => {
      const line = lineNumber(outline, first);
      const whole = text.replace(/\s+/g, ' ').trim();
      const quote = whole.length > MAX_QUOTE_CHARS ? `${whole.slice(0, MAX_QUOTE_CHARS)}…` : whole;
      return { path, place: placeName(outline, line), line, endLine: lineNumber(outline, last), quote };
    });
}

const EXTENSION =
  '\\.(?:md|markdown|txt|text|pdf|docx|xlsx|xlsm|csv|tsv|jsonl?|html?|xml|ya?ml|toml|eml|log|rst|tex|[cm]?[jt]sx?|py|rs|go|java|rb|sql|sh)';
const PLACE =
  '(?::L?\\d+(?:[-–:]L?\\d+)?|#[\\w=-]+)?(?:,? (?:(?:pages?|pp?\\.|lines?|rows?|section|clause|§) ?\\d[\\d.–-]*|sheet [^,;()]{1,31}))*';
const LEAD = '(?:(?:see(?: also)?|sources?|per|from|cf\\.?):? )?';

/** Marks the start and end of a file's name that Markdown set apart, as code or as a link. */
export const [OPEN, CLOSE] = ['\uE000', '\uE001'];

const FILE = new RegExp(`^([^\\n]{1,260}?${EXTENSION})${PLACE}$`, 'i');
const BRACKETED_FILE = new RegExp(`^${LEAD}${OPEN}?([^${OPEN}${CLOSE}]{1,260}?${EXTENSION})${CLOSE}?${PLACE}$`, 'i');
const BRACKETS = /\s?[([]([^()[\]]{3,600})[)\]]/g;
const INLINE = new RegExp(
  `(?:\\b(?:according to|as (?:stated|shown) in|see|per|in|from|sources?:) )?${OPEN}([^${CLOSE}]*)${CLOSE}${PLACE}`,
  'gi',
);
const UNSOURCED = /\s?\[UNSOURCED\]/gi;

/** The file in `notes/a.md:12` or `a.pdf#page=3`. A web address names none. */
export function fileIn(reference: string): string | undefined {
  return /^[a-z]{2,}:\/\/|^mailto:/i.test(reference) ? undefined : FILE.exec(reference)?.[1]?.replace(/^\.\//, '');
}

/** Parts a sentence into what it asserts and the files that it cites. */
export function withoutCitations(sentence: string): { assertion: string; cites: string[]; unsourced: boolean } {
  const cites = new Set<string>();
  const marked = sentence.replace(UNSOURCED, '');
  const assertion = marked
    .replace(BRACKETS, (whole, inside: string) => {
      const files = inside
        .split(/; ?|(?<=\.\w{2,4}(?::\d+)?\uE001?)(?:,| and) (?=\S+\.[a-z])/)
        .map((each) => BRACKETED_FILE.exec(each.trim())?.[1]);
      if (!files.every((file) => file && fileIn(file))) return whole;
      for (const file of files) cites.add(fileIn(file ?? '') ?? '');
      return '';
    })
    .replace(INLINE, (_, file: string) => {
      cites.add(file);
      return '';
    });
  return {
    assertion: assertion.replace(/^[\s,:]+|\s(?=[\s.,;])/g, '').trim(),
    cites: [...cites],
    unsourced: marked !== sentence,
  };
}

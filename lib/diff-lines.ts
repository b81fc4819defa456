export interface DiffLine {
  kind: 'added' | 'removed' | 'same' | 'gap' | 'remark';
  text: string;
  /** In the new file, or for a removed line in the old one. */
  number?: number;
}

export interface DiffFile {
  path: string;
  lines: DiffLine[];
}

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const NOISE = /^(diff |index |Index: |={10,}$|$)/;

/** Reads a unified diff for display. It may have been cut short, so nothing in it is an error. */
export function diffLines(diff: string): DiffFile[] {
  const files: DiffFile[] = [];
  let [oldLine, oldLeft, newLine, newLeft] = [0, 0, 0, 0];
  const add = (line: DiffLine) => {
    if (files.length === 0) files.push({ path: '', lines: [] });
    files.at(-1)?.lines.push(line);
  };

  for (const line of diff.split(/\r?\n/)) {
    const text = line.slice(1);
    const hunk = HUNK.exec(line);
    const file = files.at(-1);
    if (line[0] === '+' && newLeft > 0) {
      add({ kind: 'added', text, number: newLine++ });
      newLeft--;
    } else if (line[0] === '-' && oldLeft > 0) {
      add({ kind: 'removed', text, number: oldLine++ });
      oldLeft--;
    } else if (line[0] === ' ' && newLeft > 0) {
      add({ kind: 'same', text, number: newLine++ });
      oldLine++;
      oldLeft--;
      newLeft--;
    } else if (hunk) {
      if (file?.lines.length) add({ kind: 'gap', text: '' });
      [oldLine, oldLeft] = [Number(hunk[1]), Number(hunk[2] ?? 1)];
      [newLine, newLeft] = [Number(hunk[3]), Number(hunk[4] ?? 1)];
    } else if (line.startsWith('--- ')) {
      files.push({ path: pathIn(line), lines: [] });
    } else if (line.startsWith('+++ ') && file) {
      file.path = pathIn(line) || file.path;
    } else if (!NOISE.test(line)) {
      add({ kind: 'remark', text: line });
    }
  }
  return files;
}

function pathIn(header: string): string {
  const [path = ''] = header.slice(4).split('\t');
  return path === '/dev/null' ? '' : path.replace(/^[ab]\//, '');
}

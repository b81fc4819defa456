export const VIEWED_LINES = 600;

/** A part of a file, for the page's viewer. */
export interface FileView {
  /** Relative when it is in the folder. */
  path: string;
  /** A `data:` URL, for a picture. */
  image?: string;
  /** The number of `lines[0]`, from 1. */
  firstLine: number;
  lines: string[];
  totalLines: number;
  /** Where a page or a sheet begins, by line number. */
  headings: Record<number, string>;
}

import { extname } from 'node:path';

/** Formats whose text has to be extracted. */
export type ParsedKind = 'pdf' | 'docx' | 'xlsx';
export type Kind = ParsedKind | 'csv' | 'image' | 'text';

const KINDS: Record<string, Kind> = {
  '.pdf': 'pdf',
  '.docx': 'docx',
  '.docm': 'docx',
  '.xlsx': 'xlsx',
  '.xlsm': 'xlsx',
  '.csv': 'csv',
  '.tsv': 'csv',
  '.png': 'image',
  '.jpg': 'image',
  '.jpeg': 'image',
  '.gif': 'image',
  '.webp': 'image',
  '.tif': 'image',
  '.tiff': 'image',
};

export const kindOf = (path: string): Kind => KINDS[extname(path).toLowerCase()] ?? 'text';

export const isParsed = (kind: Kind): kind is ParsedKind => kind === 'pdf' || kind === 'docx' || kind === 'xlsx';

/** Documents that have text, but no reader here. */
export const FOREIGN_EXTENSIONS = [
  '.doc',
  '.xls',
  '.xlsb',
  '.ppt',
  '.pptx',
  '.odt',
  '.ods',
  '.odp',
  '.pages',
  '.numbers',
];

export const isForeign = (path: string) => FOREIGN_EXTENSIONS.includes(extname(path).toLowerCase());

export const parsedExtensions = () => Object.keys(KINDS).filter((extension) => isParsed(kindOf(`_${extension}`)));

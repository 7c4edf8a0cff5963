// The manual's pages, read as far as its tests need.
import { readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { packageRoot } from '../../../system/paths.ts';

const FENCED = /^```(\w*) *(\S*)\n([^]*?)^```$/gm;

const inDocs = readdirSync(path.join(packageRoot, 'docs')).filter((name) => name.endsWith('.md'));
/** Relative to the package. */
export const pages = ['README.md', ...inDocs.map((name) => `docs/${name}`)];

export const textOf = (page: string) => readFileSync(path.join(packageRoot, page), 'utf8');
export const proseOf = (page: string) => textOf(page).replace(FENCED, '');

/** A block may name a file after its language, for the reader to save it as. */
export function blocksOf(page: string) {
  return [...textOf(page).matchAll(FENCED)].map(([, language, file, text]) => ({ language, file, text }));
}

export function commandsIn({ language, text }: ReturnType<typeof blocksOf>[number]) {
  if (!['sh', 'bash', 'shell'].includes(language)) return [];
  return text
    .replace(/\\\n\s*/g, '')
    .split('\n')
    .filter((line) => /^\s*[^#\s]/.test(line));
}

/** As GitHub makes them from headings. */
export const anchorOf = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');

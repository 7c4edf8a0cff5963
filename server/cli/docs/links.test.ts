import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../../system/paths.ts';
import { anchorOf, pages, proseOf } from './testing/pages.ts';

const anchorsOf = (page: string) => [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) => anchorOf(heading));

const links = pages.flatMap((page) =>
  [...proseOf(page).matchAll(/\]\((?!\w+:)([^)#]*)#?([^)]*)\)/g)].map(([, file, anchor]) => ({
    page,
    target: file ? path.join(path.dirname(page), file) : page,
    anchor,
  })),
);

test('every link leads to a file, and to a heading in it', () => {
  const broken = links.filter(
    ({ target, anchor }) =>
      !existsSync(path.join(packageRoot, target)) || (anchor && !anchorsOf(target).includes(anchor)),
  );
  expect(links.length).toBeGreaterThan(pages.length);
  expect(broken).toEqual([]);
});

test('every page is linked from another', () => {
  const isLinked = (wanted: string) => links.some(({ page, target }) => target === wanted && page !== wanted);
  expect(pages.filter((page) => page !== 'README.md' && !isLinked(page))).toEqual([]);
});

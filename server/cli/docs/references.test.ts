// After a change to a command or a route, `npx vitest run references -u` rewrites its reference.
import path from 'node:path';
import { expect, test } from 'vitest';
import { launchJsonSchema } from '../../../shared/kernels/launch.ts';
import { packageRoot } from '../../system/paths.ts';
import { textOf } from './testing/pages.ts';
import { commandReference, routeReference } from './testing/references.ts';

const MARK = '<!-- The rest is generated. `npx vitest run references -u` renews it. -->';

test.each([
  ['docs/cli.md', commandReference],
  ['docs/api.md', routeReference],
])('%s is up to date', async (page, generate) => {
  const [written] = textOf(page).split(MARK);
  await expect(`${written}${MARK}\n\n${generate()}\n`).toMatchFileSnapshot(path.join(packageRoot, page));
});

test('the published schema of launch files is the one in use', () => {
  expect(JSON.parse(textOf('docs/launch.schema.json'))).toEqual(launchJsonSchema());
});

// @vitest-environment happy-dom
import { expect, test, vi } from 'vitest';
import { keepRecording } from '../../shared/api/recordings.ts';
import { api } from '../core/api.ts';
import { labHref, libraryHref } from '../core/links.ts';
import { router } from '../core/router.svelte.ts';
import { copyLink } from './copy-link.ts';

vi.mock('../core/api.ts', () => ({ api: { call: vi.fn(() => Promise.resolve({})) } }));
vi.mock('../ui/files.ts', () => ({ copyText: vi.fn() }));

test('copying a link to a run keeps the run', async () => {
  for (const view of [libraryHref, labHref('123456789012')]) {
    router.go(view);
    await copyLink();
  }
  expect(api.call.mock.calls).toEqual([[keepRecording, { id: '123456789012' }]]);
});

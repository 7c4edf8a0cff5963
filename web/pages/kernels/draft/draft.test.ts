import { describe, expect, test } from 'vitest';
import { launch } from '../../../../shared/kernels/launch.ts';
import { launchFileText, newContent } from './content.ts';
import { defaultsFor } from './defaults.ts';
import { DraftStore } from './store.ts';
import { applyUploads } from './uploads.ts';

const KERNEL = '// café\n#include "lib/util.h"\n__kernel void k() {}\n';
const file = (name, content) => new File([content], name);

describe('uploads', () => {
  test.each([
    ['UTF-8', Buffer.from(KERNEL)],
    ['UTF-16 with CRLF', Buffer.from(`\uFEFF${KERNEL.replaceAll('\n', '\r\n')}`, 'utf16le')],
    ['Latin-1', Buffer.from(KERNEL, 'latin1')],
  ])('a source in %s starts a draft, with its header under the name it is included by', async (_, bytes) => {
    const { content, replaces } = await applyUploads([file('util.h', 'int x;'), file('k.cl', bytes)], newContent(), {});
    expect(content).toMatchObject({ source: 'k.cl' });
    expect(content.files).toEqual({ 'k.cl': KERNEL, 'lib/util.h': 'int x;' });
    expect(replaces).toBe(true);
  });

  test('headers and data join the draft, and a new version of its source keeps the form', async () => {
    const draft = { ...newContent('k.cl', KERNEL), args: { a: '@in/a.bin' } };
    const added = await applyUploads([file('util.h', ''), file('a.bin', Uint8Array.of(1, 0))], draft, {});
    expect(added).toMatchObject({ replaces: false, data: { 'in/a.bin': Uint8Array.of(1, 0) } });
    const newer = await applyUploads([file('k.cl', 'newer')], draft, {});
    expect(newer).toMatchObject({ replaces: true, content: { args: draft.args, files: { 'k.cl': 'newer' } } });
  });

  test('a launch file takes its source from beside it, and a saved one comes back the same', async () => {
    const text = JSON.stringify({ source: 'src/k.cl', global: [64], defines: { TS: 8 } });
    const { content } = await applyUploads([file('k.cl', KERNEL), file('k.json', text)], newContent(), {});
    expect(content).toMatchObject({ files: { 'src/k.cl': KERNEL }, defines: { TS: 8 } });
    expect(launch.parse(JSON.parse(launchFileText(content)))).toEqual({ ...content, data: {} });
  });

  test.each([
    [file('a.json', '{"source": "k.cl"}'), /a.json is not a launch file: global/],
    [file('a.out', Uint8Array.of(127, 69, 0, 0)), /a.out is not text/],
    [file('big.cl', new Uint8Array(5 * 2 ** 20)), /big.cl is 5 MiB, and the limit is 4 MiB/],
  ])('a bad file is refused by name', async (bad, message) => {
    await expect(applyUploads([bad], newContent(), {})).rejects.toThrow(message);
  });
});

test('the form’s defaults cover the NDRange, and leave alone what the user wrote', () => {
  const [int, float] = ['int', 'float'].map((scalar) => ({ kind: 'scalar', scalar, size: 4 }));
  const parameters = [
    { name: 'width', kind: 'value', type: int },
    { name: 'height', kind: 'value', type: int },
    { name: 'tint', kind: 'value', type: { kind: 'vector', scalar: 'float', length: 2, size: 8 } },
    { name: 'image', kind: 'buffer', type: float, readOnly: true },
    { name: 'index', kind: 'buffer', type: int, readOnly: true },
    { name: 'tile', kind: 'local', type: float },
  ];
  expect(
    defaultsFor({ parameters, dimensions: 2, requiredLocal: [8, 4, 1] }, { ...newContent(), args: { width: '9' } }),
  ).toEqual({
    global: 'roundup(width,8),roundup(height,4)',
    local: '8,4',
    args: { width: '9', height: '256', tint: '[1,1]', image: 'width*height:random', index: 'width*height', tile: '32' },
  });
});

test('the store keeps the newest of identical drafts, and says when it is full', () => {
  const items = new Map([['zescope.draft.torn', '{']]);
  const store = new DraftStore({
    get length() {
      return items.size;
    },
    key: (index) => [...items.keys()][index],
    getItem: (key) => items.get(key),
    removeItem: (key) => items.delete(key),
    setItem(key, text) {
      if (text.length > 1000) throw new DOMException('Full', 'QuotaExceededError');
      items.set(key, text);
    },
  });
  const save = (text, savedMs) => store.save({ id: `at${savedMs}`, savedMs, content: newContent('k.cl', text) });
  expect(['one', 'two', 'one', 'x'.repeat(1000)].map(save)).toEqual([true, true, true, false]);
  store.tidy();
  expect(store.list().map(({ id }) => id)).toEqual(['at2', 'at1']);
});

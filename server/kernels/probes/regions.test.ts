import { expect, test } from 'vitest';
import { outline } from '../source/outline.ts';
import { instrument } from './instrument.ts';

const SOURCE = `#line 1 "k.cl"
kernel void k(global int* o) {
  int sum = 0;
  for (int i = 0; i < 4; i++) {

    sum += o[i];
    if (sum > 9)
      break;
    else sum++;
  }
  switch (sum) {
    case 0: sum++;
    case 1: sum--;
  }
  o[0] = sum;
}`;

const probe = (...ranges: [number, number][]) =>
  instrument(outline(SOURCE), 'k', {
    source: 'k.cl',
    regions: ranges.map(([firstLine, lastLine], at) => ({ name: `r${at}`, firstLine, lastLine })),
  });

test.each([
  { asked: [3, 3], covered: [3, 9] },
  { asked: [5, 6], covered: [5, 8] },
  { asked: [7, 7], covered: [7, 7] },
  { asked: [8, 14], covered: [3, 14] },
  { asked: [1, 15], covered: [2, 14] },
])('lines $asked grow to the whole statements in $covered', ({ asked, covered }) => {
  expect(probe(asked as [number, number]).regions).toMatchObject([{ firstLine: covered[0], lastLine: covered[1] }]);
});

test('a jump ends only the regions that it leaves, and the source keeps its lines', () => {
  const { text, regions } = probe([6, 8], [3, 9]);
  expect(regions).toMatchObject([
    { name: 'r1', parent: null },
    { name: 'r0', parent: 0 },
  ]);
  expect(text.split('\n')[7].trim()).toBe('{ zescope_end(zescope, 1); break; }');
});

test.each<[[number, number][], string]>([
  [[[4, 4]], 'has no statement'],
  [[[40, 41]], 'has no statement'],
  [[[11, 12]], 'has a label or a case in it'],
  [
    [
      [2, 9],
      [3, 14],
    ],
    'neither lies inside the other',
  ],
])('lines %j are refused', (ranges, message) => expect(() => probe(...ranges)).toThrow(message));

test('a region must end in the block in which it begins', () => {
  const source = outline(
    '#line 1 "k.cl"\nkernel void k(void) {\n#pragma zescope begin a\n{\n#pragma zescope end a\n}\n}',
  );
  expect(() => instrument(source, 'k', { source: 'k.cl', regions: [] })).toThrow('"a" ends at line 4');
});

test('a helper’s region is listed under the one that calls it', () => {
  const source = outline('#line 1 "k.cl"\nvoid f() {\na();\n}\nkernel void k() {\nf();\nb();\n}');
  const regions = Object.entries({ helper: 2, call: 5, after: 6 }).map(([name, line]) => ({
    name,
    firstLine: line,
    lastLine: line,
  }));
  expect(instrument(source, 'k', { source: 'k.cl', regions }).regions).toMatchObject([
    { name: 'call', parent: null },
    { name: 'helper', parent: 0 },
    { name: 'after', parent: null },
  ]);
});

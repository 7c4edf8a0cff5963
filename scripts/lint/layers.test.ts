import { expect, test } from 'vitest';
import { importChecker } from './layers.js';

/** Checks the first of these imports, each written as "FROM TO". */
function problemOf(...lines: string[]) {
  const imports = lines.map((line) => ({ from: line.split(' ')[0], to: line.split(' ')[1] }));
  return importChecker(imports)(imports[0]);
}

test('a folder imports from earlier layers, from its own, and from shared', () => {
  expect(problemOf('server/kernels/a.ts server/system/b.ts')).toBeUndefined();
  expect(problemOf('server/counters/a.ts server/telemetry/b.ts')).toBeUndefined();
  expect(problemOf('web/core/a.ts shared/api/b.ts')).toBeUndefined();
});

test('a later layer, another part and a folder with no layer are refused', () => {
  expect(problemOf('server/system/a.ts server/kernels/b.ts')).toMatch('later layer');
  expect(problemOf('web/pages/a.ts server/system/b.ts')).toBe('web/ may not import server/.');
  expect(problemOf('shared/api/a.ts web/core/b.ts')).toBe('shared/ may not import web/.');
  expect(problemOf('server/misc/a.ts server/system/b.ts')).toMatch('server/misc has no layer');
});

test('a circle is named, between files or between folders whose files make none', () => {
  expect(problemOf('web/ui/a.ts web/ui/b.ts', 'web/ui/b.ts web/ui/c.ts', 'web/ui/c.ts web/ui/a.ts')).toMatch(
    'web/ui/a.ts → web/ui/b.ts → web/ui/c.ts → web/ui/a.ts',
  );
  expect(problemOf('web/pages/x/a.ts web/pages/y/b.ts', 'web/pages/y/c.ts web/pages/x/d.ts')).toMatch(
    'web/pages/x → web/pages/y → web/pages/x',
  );
});

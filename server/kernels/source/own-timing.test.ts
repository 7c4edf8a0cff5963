import { expect, test } from 'vitest';
import { codeOf, outline } from './outline.ts';
import { suggestTiming } from './own-timing.ts';

const parameters = ['out', 'start', 'end', 't'].map((name) => ({ name, kind: 'buffer', type: { kind: 'scalar' } }));

test.each([
  ['ulong a = NOW; t[2 * i] = a; t[2 * i + 1] = NOW;', 't:start,end'],
  ['t[0] = NOW; out[i] = 1; t[1] = NOW;', 't:start,end'],
  ['start[i] = NOW; end[i] = NOW;', 'start:start,end:end'],
  ['ulong a = NOW, n = 4; out[i] = n; end[i] = NOW; start[i] = a;', 'start:start,end:end'],
  ['ulong a = NOW; if (i == 0) out[0] = 1; else t[ids[i]] = NOW - a;', 't:cycles'],
  ['ulong a = NOW, b = NOW; ulong spent = b - a; *t = spent;', 't:cycles'],
  ['t[i] = NOW; t[n + i] = NOW;', undefined],
  ['ulong a = NOW; t[2 * i] = a; t[2 * i + 1] = NOW - a;', undefined],
  ['t[i] = NOW;', undefined],
])('%s suggests %s', (body, layout) => {
  const source = outline(`#line 1 "k.cl"\nkernel void k() { ${body.replaceAll('NOW', 'intel_get_cycle_counter()')} }`);
  expect(suggestTiming(parameters, codeOf(source, 'k'))).toBe(layout);
});

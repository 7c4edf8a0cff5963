import { expect, test } from 'vitest';
import { junitReport, markdownReport } from '../../shared/compare/reports.ts';
import { HOSTILE, appendRows, launch, makeRecording } from '../recordings/testing/made.ts';
import { compareRecordingFiles } from './recordings.ts';

function recording(
  times: Record<string, number>,
  { name = 'A GPU', driver = '1.0', throttled = false, calls = 20 } = {},
) {
  const devices = [{ uuid: 'gpu', name, driver, vendor: '', simulated: true, tiles: 1 }];
  return makeRecording(
    (contents) => {
      appendRows(contents, [BigInt(Object.values(times)[0])], [50]);
      for (const [kernel, ns] of Object.entries(times)) {
        for (let call = 0; call < calls; call++) contents.span(launch(kernel, call * 1e6, call * 1e6 + ns + call));
      }
      if (throttled) contents.span(launch('Thermal', 0, 5, 'throttle'));
    },
    { devices },
  );
}

const compare = async (times, options?) =>
  compareRecordingFiles(await recording({ big: 100_000, tiny: 100 }), await recording(times, options), 0.02);

test('each kernel is compared, and the counters beside them', async () => {
  expect(await compare({ big: 110_000, tiny: 100 })).toMatchObject({
    verdict: 'regression',
    kernels: [{ name: 'big', change: { estimate: expect.closeTo(0.1, 3) } }, { verdict: 'pass' }],
    counters: [{ name: 'Bytes (Basic, tile 1)', base: 100_000, candidate: 110_000 }, { candidate: 50 }],
  });
});

test.each([
  ['pass', /big changed by \+1.0 %/, { big: 101_000, tiny: 200 }, {}],
  // The medians are 100,009.5 and 309.5 ns.
  ['pass', /big changed by -99.7 % .*, which is a speed-up of 323×/, { big: 300, tiny: 100 }, {}],
  ['inconclusive', /Different devices/, { big: 200_000 }, { name: 'Another' }],
  ['inconclusive', /throttled \(Thermal\)/, { big: 200_000 }, { throttled: true }],
  ['inconclusive', /too few launches/, { big: 200_000 }, { calls: 1 }],
  ['inconclusive', /base lacks take 99.9 %/, { renamed: 100_000, tiny: 100 }, {}],
  ['pass', /big changed/, { big: 100_000, added: 100 }, {}],
  ['regression', /big\[SIMD32 .* changed by \+50.0 %/, { 'big[SIMD32 {4; 1; 1} {8; 1; 1}]': 150_000, tiny: 100 }, {}],
  ['inconclusive', /base lacks/, { 'big[SIMD16]': 50_000, 'big[SIMD32]': 50_000, tiny: 100 }, {}],
  ['inconclusive', /no timed kernel in common/, { other: 5 }, {}],
])('%s: %s', async (verdict, reason, times, options) => {
  expect(await compare(times, options)).toMatchObject({ verdict, reason: expect.stringMatching(reason) });
});

test('many small kernels that each got slower are a regression together', async () => {
  const withSmall = (ns: number) =>
    recording({ big: 500_000, ...Object.fromEntries(Array.from({ length: 20 }, (_, at) => [`small${at}`, ns])) });
  expect(compareRecordingFiles(await withSmall(2000), await withSmall(4000), 0.02)).toMatchObject({
    verdict: 'regression',
    reason: expect.stringMatching(/^20 small kernels got slower, and add at least [67]\./),
  });
});

test('kernels beyond the 200 that are listed are judged too', async () => {
  const kernels = (count: number, name: string, ns: number) =>
    Array.from({ length: count }, (_, at) => [name + at, ns]);
  const withTail = (ns: number) =>
    recording(Object.fromEntries([...kernels(200, 'same', 5000), ...kernels(100, 'tail', ns)]));
  const comparison = compareRecordingFiles(await withTail(2000), await withTail(4000), 0.02);
  expect([comparison.verdict, comparison.kernels.length]).toEqual(['regression', 200]);
});

test('no kernel passes when the devices differ', async () => {
  expect((await compare({ big: 50_000 }, { name: 'Another' })).kernels).toMatchObject([{ verdict: 'inconclusive' }]);
});

test('another number of launches is flagged', async () => {
  expect((await compare({ big: 100_000, tiny: 100 }, { calls: 30 })).warnings).toEqual([
    expect.stringContaining('40 and 60'),
  ]);
});

test('another driver is flagged, and still compared', async () => {
  expect(await compare({ big: 90_000, tiny: 100 }, { driver: '2.0' })).toMatchObject({
    verdict: 'pass',
    warnings: ['Different drivers: 1.0 and 2.0.'],
  });
});

test('names stay text in the reports', async () => {
  const name = `${HOSTILE}|`;
  const comparison = compareRecordingFiles(await recording({ [name]: 1000 }), await recording({ [name]: 2000 }), 0.02);
  expect(markdownReport(comparison)).toContain(String.raw`| =HYPERLINK("x"), \@a; 'b \<i\>\&\| | 1.01 µs |`);
  expect(junitReport(comparison)).toContain(`message="=HYPERLINK(&#34;x&#34;), @a;&#10;'b &#60;i&#62;&#38;|`);
});

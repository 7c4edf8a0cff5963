import { expect, test } from 'vitest';
import { summarizeFile } from '../recordings/any-file.ts';
import { launch, makeRecording } from '../recordings/testing/made.ts';

test('a range’s summary has only its own part of the throttling, with or without a trace beside it', async () => {
  for (const kernels of [[], [launch('gemm', 1100, 1200)]]) {
    const episodes = [launch('thermal', 0, 1300, 'throttle'), launch('thermal', 1800, 9000, 'throttle')];
    const file = await makeRecording((contents) => [...episodes, ...kernels].forEach((span) => contents.span(span)));
    expect(await summarizeFile(file, { startNs: 1000, endNs: 2000 })).toMatchObject({
      durationNs: 1000,
      throttles: [{ name: 'thermal', episodes: 2, totalNs: 300 + 200 }],
    });
  }
});

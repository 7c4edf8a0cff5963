import { expect, test } from 'vitest';
import { ThrottleEpisodes } from './throttle-episodes.ts';

const [POWER, BURST, THERMAL, IDLE] = [1, 2, 8, 1 << 10];

/** Each sample is the media clock's reasons, the GPU's, and the GPU's clock. */
function episodesOf(...samples) {
  const spans = new Map();
  const episodes = new ThrottleEpisodes({ span: (span) => spans.set(span.id, span) }, {}, ['Media', 'GPU']);
  for (const [place, [media, gpu, mhz]] of samples.entries()) {
    const sensors = [
      { throttleReasons: media, actualFrequency: 300, requestedFrequency: 1000 },
      { throttleReasons: gpu, actualFrequency: mhz, requestedFrequency: 2850 },
    ];
    episodes.write([{ startNs: 10 * place, endNs: 10 * place + 10, sensors }]);
  }
  return [...spans.values()].map(({ name, startNs, endNs, details }) => [name, startNs, endNs, details]);
}

test('an episode is one span, whichever clocks it holds down and however its causes change', () => {
  expect(
    episodesOf([0, 0, 2850], [POWER, POWER, 2400], [BURST, BURST, 2100], [0, THERMAL, 2200], [0, IDLE, 0]),
  ).toEqual([['power limit, burst power limit, thermal limit', 10n, 40n, { lowestMHz: 2100, requestedMHz: 2850 }]]);
});

test('a free sample ends it, and one of another clock alone names that clock', () => {
  expect(episodesOf([0, POWER, 2400], [0, 0, 2850], [THERMAL, 0, 2850])).toEqual([
    ['power limit', 0n, 10n, { lowestMHz: 2400, requestedMHz: 2850 }],
    ['thermal limit', 20n, 30n, { lowestMHz: 300, requestedMHz: 1000, clock: 'Media' }],
  ]);
});

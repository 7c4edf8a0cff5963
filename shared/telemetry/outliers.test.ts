import { expect, test } from 'vitest';
import { findOutliers } from './outliers.ts';
import { headline } from './summary.ts';

const sensor = (kind, name, tile, values) => ({
  kind,
  name,
  tile,
  readings: Object.fromEntries(Object.entries(values).map(([quantity, value]) => [quantity, { value }])),
});

/** A card from each tile's clock, utilization and temperature. */
const card = (uuid, name, ...tiles) => ({
  uuid,
  name,
  absent: {},
  status: { state: 'ok' },
  tiles: tiles.map((_, tile) => ({ tile })),
  sensors: tiles.flatMap(([actualFrequency, utilization, temperature], tile) => [
    sensor('frequency', 'GPU', tile, { actualFrequency }),
    sensor('engine', 'All engines', tile, { utilization }),
    sensor('temperature', 'GPU', tile, { temperature }),
  ]),
});

test('marks a tile that is slower or hotter than others of its model', () => {
  const cards = [card('a', 'Max', [1600, 99, 60], [1600, 99, 85]), card('b', 'Max', [1600, 99, 62], [800, 99, 64])];
  expect(findOutliers(cards)).toEqual([
    { device: 'b', tile: 1, quantity: 'actualFrequency', message: '50% slower than its busy peers' },
    { device: 'a', tile: 1, quantity: 'temperature', message: '23 °C hotter than its peers' },
  ]);
});

test('marks neither an idle tile, nor small differences, nor a card of another model', () => {
  const cards = [card('a', 'Max', [1600, 99, 60], [200, 1, 55]), card('b', 'Max', [1500, 99, 66], [1600, 99, 61])];
  expect(findOutliers([...cards, card('c', 'Flex', [900, 99, 90])])).toEqual([]);
});

test("a card's power is one domain, and a tile does not borrow it", () => {
  const divided = card('a', 'Max', [1600, 99, 60], [1600, 99, 60]);
  divided.sensors.push(sensor('power', 'Package', null, { power: 380 }), sensor('power', 'Card', null, { power: 450 }));
  expect(headline(divided, null, 'power')).toEqual({ reading: { value: 450 }, series: 'a/-/Power/Card power' });
  expect(headline(divided, 0, 'power').reading.missing?.reason).toBe('unsupported');
});

import { expect, test } from 'vitest';
import { forwardingSink } from '../../shared/model/sink.ts';
import { channelsOf } from './channel.ts';
import { TableWriter } from './table-writer.ts';

const sensor = (kind, name, fields) => ({ kind, name, fields, tile: null, constants: {} });
const rounds = (...readings) => readings.map(([endNs, fields]) => ({ endNs, sensors: [fields] }));

function powerTable() {
  const [channel] = channelsOf({ sensors: [sensor('power', 'Card', ['power', 'energy', 'sustainedLimit'])] }, 0);
  const messages = [];
  const table = { device: 'gpu', tile: null, group: 'Power', kind: 'telemetry' };
  const writer = new TableWriter(
    forwardingSink((message) => messages.push(message)),
    table,
    channel.sensors,
  );
  const accept = (news, dropped = 0) => writer.write(channel.accept({ rounds: news, dropped, busyMs: 0 }));
  return {
    accept,
    sent: (method) => messages.filter((message) => message.method === method).map(({ value }) => value),
  };
}

test('numbers sensors that share a name', () => {
  const sensors = ['Compute engine', 'Copy engine', 'Compute engine'].map((name) => sensor('engine', name, []));
  expect(channelsOf({ sensors }, 0)[0].sensors.map(({ name }) => name)).toEqual([
    'Compute engine 0',
    'Copy engine',
    'Compute engine 1',
  ]);
});

test('stores a total as its increase, leaves a reset missing, and adds a series at its first value', () => {
  const { accept, sent } = powerTable();
  const denied = { missing: 'denied' };
  accept(
    rounds([1000, { power: denied, energy: 10, sustainedLimit: 190 }], [1200, { energy: 14 }], [1500, { energy: 1 }]),
  );
  accept(rounds([1700, { power: 50, energy: 3 }]));
  expect(sent('declare').map(({ columns }) => columns.map(({ name }) => name))).toEqual([
    ['Card energy'],
    ['Card power', 'Card energy'],
  ]);
  const [first, second] = sent('append');
  expect([first.baseNs, [...first.endNs], [...first.durationNs], [...first.columns[0]]]).toEqual([
    1000n,
    [200, 500],
    [200, 300],
    [4, NaN],
  ]);
  expect(second.columns.map(([value]) => value)).toEqual([50, 2]);
});

test('gives the energy of a dropped sample to the next row', () => {
  const { accept, sent } = powerTable();
  accept(rounds([1000, { energy: 10 }], [1200, { energy: 40 }], [1400, { energy: { missing: 'backwards' } }]));
  accept(rounds([1600, { energy: 100 }], [1800, { energy: 130 }]));
  expect(sent('append').flatMap(({ columns }) => [...columns[0]])).toEqual([30, NaN, 60, 30]);
});

test('marks rounds that the host had to drop, and lets no row span them', () => {
  const { accept, sent } = powerTable();
  accept(rounds([1000, { energy: 1 }], [1200, { energy: 2 }]));
  accept(rounds([9000, { energy: 50 }], [9200, { energy: 53 }]), 38);
  expect(sent('gap')).toMatchObject([{ group: 'Power', reason: 'dropped', startNs: 1200n, endNs: 9000n }]);
  expect([...sent('append')[1].columns[0]]).toEqual([3]);
});

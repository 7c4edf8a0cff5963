import Database from 'better-sqlite3';
import { expect, test, vi } from 'vitest';
import { encodeFrame } from '../../shared/protocol/frame.ts';
import { columnsAddon } from './columns-addon.ts';
import { evenRows, tableOf } from './testing/samples.ts';

async function writeAndRead() {
  const { TimelineReader } = await import('./reader.ts');
  const { TimelineWriter } = await import('./writer.ts');
  const table = tableOf([{ type: 'u64' }, { type: 'u32' }, { type: 'f32' }, { type: 'f64' }, { type: 'bool' }]);
  const valueOf = (row, column) =>
    [BigInt(row) ** 5n, row * row * 7919, [row / 3, NaN, -Infinity][row % 3], row < 200 ? NaN : Math.sin(row), row % 2][
      column
    ];
  const db = new Database(':memory:');
  const writer = new TimelineWriter(db, { zeroNs: 0n });
  writer.declare(table);
  writer.append(evenRows(table, 0, 1001, valueOf));
  writer.append(evenRows(table, 1001, 6003, valueOf));
  writer.finish();
  const reader = new TimelineReader(db);
  const read = [[...reader.messages()], reader.index().series.map(({ id }) => reader.statistics(id))];
  return [db.prepare('SELECT hex(data) FROM blocks').pluck().all(), encodeFrame(read).join()];
}

test('the same bytes are written and read with the addon and without it', async () => {
  expect(columnsAddon).toBeDefined();
  const native = await writeAndRead();
  vi.resetModules();
  vi.doMock('./columns-addon.ts', () => ({ columnsAddon: undefined }));
  expect(await writeAndRead()).toEqual(native);
});

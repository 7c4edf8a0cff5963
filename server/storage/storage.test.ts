import path from 'node:path';
import Database from 'better-sqlite3';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { seriesId, tableId } from '../../shared/model/series.ts';
import { gridFor } from '../../shared/model/timeline.ts';
import { temporaryFolder } from '../testing/app.ts';
import { pack } from './codec.ts';
import { TimelineReader } from './reader.ts';
import { ALL_TIME } from './replay.ts';
import { evenRows, tableOf } from './testing/samples.ts';
import { WorkerSink } from './worker-sink.ts';
import { TimelineWriter } from './writer.ts';

function written(write, { finish = true, live = false } = {}) {
  const db = new Database(':memory:');
  const writer = new TimelineWriter(db, { live, zeroNs: 0n });
  write(writer);
  if (finish) writer.finish();
  else writer.commit();
  return { db, reader: new TimelineReader(db) };
}

function replayedColumn(reader, column, range?) {
  const values = [];
  reader.replay({ append: (batch) => values.push(...batch.columns[column]) }, range);
  return values;
}

const span = (startNs, endNs, more = {}) => ({
  ...{ device: 'gpu', tile: null, kind: 'kernel', name: 'gemm', provenance: 'measured' },
  ...{ startNs: BigInt(startNs), endNs: BigInt(endNs), ...more },
});

describe('series', () => {
  test('every type comes back bit for bit', () => {
    const table = tableOf([{ type: 'u64' }, { type: 'u32' }, { type: 'f32' }, { type: 'f64' }, { type: 'bool' }]);
    const valueOf = (row, column) =>
      [2n ** 64n - 1n - BigInt(row), 2 ** 32 - 1 - row, row / 4, row % 7 ? row / 3 : NaN, row % 2][column];
    const { reader } = written((writer) => {
      writer.declare(table);
      writer.append(evenRows(table, 0, 5000, valueOf));
    });
    table.columns.forEach((_, column) => {
      expect(replayedColumn(reader, column)).toEqual(Array.from({ length: 5000 }, (_, row) => valueOf(row, column)));
    });
    expect(replayedColumn(reader, 2, { startNs: 2000, endNs: 4000 })).toEqual([0.25, 0.5, 0.75]);
  });

  test('a commit writes only the new rows, and they come back bit for bit if the writer never finishes', () => {
    const table = tableOf([{ type: 'bool' }, { type: 'u64' }, { type: 'f32' }, ...Array(40).fill({ type: 'f64' })]);
    const valueOf = (row, column) => [row % 2, 2n ** 64n - 1n - BigInt(row), row / 4][column] ?? row / column;
    const { db, reader } = written(
      (writer) => {
        writer.declare(table);
        for (const [from, to] of [
          [0, 4000],
          [4000, 4099],
          [4099, 4104],
          [4104, 7604],
        ]) {
          writer.append(evenRows(table, from, to, valueOf));
          writer.commit();
        }
      },
      { finish: false },
    );
    expect(db.prepare('SELECT first_row, end_row, codec FROM chunks WHERE level = 0 ORDER BY 1').raw().all()).toEqual([
      [0, 4096, 'planes-zstd'],
      [4096, 4099, 'joined-planes'],
      [4099, 4104, 'joined-planes'],
      [4104, 7604, 'planes-zstd'],
    ]);
    reader.verify();
    for (const column of [0, 1, 2, 42])
      expect(replayedColumn(reader, column)).toEqual(Array.from({ length: 7604 }, (_, row) => valueOf(row, column)));
  });

  test('a part that an earlier writer packed as bytes is still read', () => {
    const table = tableOf([{ type: 'u32' }, { type: 'f64' }]);
    const { db, reader } = written(
      (writer) => {
        writer.declare(table);
        writer.append(evenRows(table, 0, 1, () => 0));
        writer.commit();
      },
      { finish: false },
    );
    const bytes = Buffer.concat(
      [Float64Array.of(1000, 1000), Uint32Array.of(7, 0), Float64Array.of(0.5)].map(({ buffer }) =>
        Buffer.from(buffer),
      ),
    );
    db.exec("UPDATE chunks SET codec = 'joined-zstd'");
    db.prepare('UPDATE blocks SET data = ?').run(pack(bytes, bytes.length, 1));
    expect([replayedColumn(reader, 0), replayedColumn(reader, 1)]).toEqual([[7], [0.5]]);
  });

  test('a one-sample spike survives every zoom, within one bucket of its time', () => {
    const table = tableOf([{ type: 'u32' }]);
    const spikeRow = 712_345;
    const spikeNs = (spikeRow + 1) * 1000;
    const { reader } = written((writer) => {
      writer.declare(table);
      writer.append(evenRows(table, 0, 1_200_000, (row) => (row === spikeRow ? 999 : 1)));
    });
    for (let spanNs = 1e4; spanNs < 1e14; spanNs *= 3) {
      const grid = gridFor({ startNs: spikeNs - spanNs, endNs: spikeNs + spanNs }, 100);
      const { max } = reader.buckets(seriesId(table, 'c0'), grid);
      expect(max.filter((value) => value === 999)).toHaveLength(1);
      expect([0, 1]).toContain(grid.first + max.indexOf(999) - Math.floor(spikeNs / 2 ** grid.level));
    }
  });

  test('statistics and buckets agree with a plain loop, however rows are spaced, batched and committed', () => {
    const step = fc.oneof({ weight: 8, arbitrary: fc.integer({ min: 0, max: 5000 }) }, fc.constantFrom(3e9, -40_000));
    const batches = fc.array(
      fc.record({ rows: fc.integer({ min: 1, max: 9000 }), stepNs: fc.nat(3000), jumpNs: step }),
      { minLength: 1, maxLength: 6 },
    );
    const fraction = fc.double({ min: 0, max: 1, noNaN: true });
    const table = tableOf([{ aggregation: 'mean' }], { periodNs: 250e6 });

    const property = fc.property(
      batches,
      fraction,
      fraction,
      fc.boolean(),
      fc.boolean(),
      (shapes, a, b, finish, live) => {
        const all = [];
        let timeNs = 0;
        const { reader } = written(
          (writer) => {
            writer.declare(table);
            for (const { rows, stepNs, jumpNs } of shapes) {
              timeNs += jumpNs;
              const batch = Array.from({ length: rows }, (_, at) => ({
                endNs: (timeNs += stepNs),
                durationNs: 1 + (at % 5),
                value: at % 11 === 3 ? NaN : ((all.length + at) * 7919) % 1000,
              }));
              all.push(...batch);
              const field = (name) => Float64Array.from(batch, (row) => row[name]);
              writer.append({
                table: tableId(table),
                baseNs: 0n,
                endNs: field('endNs'),
                durationNs: field('durationNs'),
                columns: [field('value')],
              });
              writer.commit();
            }
          },
          { finish, live },
        );

        const [startNs, endNs] = [a, b]
          .map((part) => all[Math.floor(part * (all.length - 1))].endNs)
          .sort((x, y) => x - y);
        const inRange = all.filter((row) => row.endNs >= startNs && row.endNs <= endNs);
        const present = inRange.filter(({ value }) => !Number.isNaN(value));
        const total = (rows, term) => rows.reduce((sum, row) => sum + term(row), 0);
        const statistics = reader.statistics(seriesId(table, 'c0'), { startNs, endNs });
        expect(statistics).toMatchObject({
          count: present.length,
          missing: inRange.length - present.length,
          exact: true,
        });
        if (present.length > 0) {
          expect(statistics.max).toBe(present.reduce((most, { value }) => Math.max(most, value), 0));
          expect(statistics.mean).toBe(total(present, (row) => row.value) / present.length);
          expect(statistics.aggregate).toBe(
            total(present, (row) => row.value * row.durationNs) / total(present, (row) => row.durationNs),
          );
        }
        const { sum } = reader.buckets(seriesId(table, 'c0'), gridFor(reader.index(), 50));
        expect(total([...sum], (value) => value)).toBe(total(all, ({ value }) => value || 0));
      },
    );
    fc.assert(property, { numRuns: 40 });
  });

  test('counts are summed into a rate, and flags are ORed past 32 bits', () => {
    const table = tableOf([{ aggregation: 'sum' }, { type: 'u64', aggregation: 'or' }]);
    const { reader } = written((writer) => {
      writer.declare(table);
      writer.append(
        evenRows(table, 0, 1000, (row, column) =>
          column === 0 ? 3 : row === 500 ? 2n ** 40n : BigInt(1 << (row % 2)),
        ),
      );
    });
    expect(reader.statistics(seriesId(table, 'c0'))).toMatchObject({ aggregate: 3000, perSecond: 3e6 });
    expect(reader.statistics(seriesId(table, 'c1')).aggregate).toBe(2 ** 40 + 3);
  });

  test('a series continues when its table is declared with other columns', () => {
    const before = tableOf([{ name: 'kept' }]);
    const after = tableOf([{ name: 'added' }, { name: 'kept' }]);
    const { reader } = written((writer) => {
      writer.declare(before);
      writer.append(evenRows(before, 0, 10, () => 1));
      writer.declare(after);
      writer.append(evenRows(after, 10, 20, (_, column) => column * 3));
    });
    expect(reader.statistics(seriesId(after, 'kept'))).toMatchObject({ count: 20, mean: 2 });
  });

  test('a later segment is placed by its wall time', () => {
    const table = tableOf([{}]);
    const { reader } = written((writer) => {
      writer.segment({ clockNs: 0n, wallNs: 1_700_000_000_000_000_000n });
      writer.declare(table);
      writer.append(evenRows(table, 0, 1, () => 1));
      writer.segment({ clockNs: 1000n, wallNs: 1_700_000_060_000_000_000n });
      writer.append(evenRows(table, 1, 2, () => 1));
    });
    expect(reader.index()).toMatchObject({ wallOriginMs: 1_700_000_000_000, startNs: 0, endNs: 60e9 + 1000 });
  });

  test('a flipped bit is reported as damage', () => {
    const table = tableOf([{}]);
    const { db, reader } = written((writer) => {
      writer.declare(table);
      writer.append(evenRows(table, 0, 10, (row) => Math.sin(row)));
    });
    for (const { id, data } of db.prepare('SELECT * FROM blocks').all()) {
      data[data.length - 6] ^= 1;
      db.prepare('UPDATE blocks SET data = ? WHERE id = ?').run(data, id);
    }
    expect(() => reader.statistics(seriesId(table, 'c0'))).toThrow(/damaged/);
  });
});

describe('spans', () => {
  test('each is counted once at every resolution, and the number drawn follows the pixels', () => {
    const { reader } = written((writer) => {
      for (let at = 0; at < 20_000; at++) {
        const startNs = ((at * 7919) % 20_000) * 1e5 - 1e9;
        writer.span(span(startNs, startNs + 500));
      }
      writer.span(span(-1e9, 1e9, { name: 'long', details: { bytes: 4 } }));
    });
    for (const resolutionNs of [0, 2 ** 17, 2 ** 20, 2 ** 25, 2 ** 40]) {
      const { spans } = reader.annotations(reader.index(), resolutionNs);
      expect(spans.reduce((sum, { count }) => sum + count, 0)).toBe(20_001);
      expect(spans.length).toBeLessThanOrEqual(2e9 / resolutionNs + 3);
    }
    expect(reader.annotations({ startNs: 600, endNs: 700 }, 1).spans).toMatchObject([
      { name: 'long', details: { bytes: 4 } },
    ]);
  });

  test('one that is sent again with its id is replaced', () => {
    const { reader } = written((writer) => {
      writer.span(span(0, 10, { id: 'episode' }));
      writer.span(span(0, 30, { id: 'episode' }));
    });
    expect(reader.annotations({ startNs: 0, endNs: 1e12 }, 2 ** 30).spans).toMatchObject([{ endNs: 30, count: 1 }]);
  });
});

describe('the worker', () => {
  async function record(options, prepare = (_db) => {}) {
    const file = path.join(temporaryFolder(), 'timeline');
    const db = new Database(file);
    prepare(db);
    const table = tableOf([{ aggregation: 'sum' }]);
    const worker = new WorkerSink(file, { zeroNs: 0n, ...options });
    worker.sink.declare(table);
    for (let row = 0; row < 100_000; row += 1000) worker.sink.append(evenRows(table, row, row + 1000, () => 1));
    return { failure: await worker.close(), db, id: seriesId(table, 'c0') };
  }

  test('writes every row', async () => {
    const { failure, db, id } = await record({});
    expect(failure).toBeUndefined();
    expect(new TimelineReader(db).statistics(id).aggregate).toBe(100_000);
  });

  test('accounts for what it drops when it falls behind', async () => {
    const { db, id } = await record({ maxBacklogBytes: 50_000 });
    const reader = new TimelineReader(db);
    const lost = reader.annotations(ALL_TIME, 0).gaps.reduce((sum, gap) => sum + gap.lostRows, 0);
    expect(lost).toBeGreaterThan(0);
    expect(reader.statistics(id).count + lost).toBe(100_000);
  });

  test('says why it stopped', async () => {
    const { failure } = await record({}, (db) => db.exec('CREATE TABLE streams (wrong)'));
    expect(failure.message).toMatch(/^Recording stopped: the file cannot be written/);
  });
});

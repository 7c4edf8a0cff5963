import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { checkSeals, keepSealed } from './checksums.ts';
import { TimelineReader } from './reader.ts';
import { SEALED_TIMELINE_TABLES } from './schema.ts';
import { evenRows, tableOf } from './testing/samples.ts';
import { TimelineWriter } from './writer.ts';

/** What a kill leaves: rows, spans and gaps over several commits, with chunks and a span that were replaced. */
function unfinished() {
  const db = new Database(':memory:');
  const writer = new TimelineWriter(db, { live: true, zeroNs: 0n });
  keepSealed(db, SEALED_TIMELINE_TABLES);
  const table = tableOf([{}]);
  const where = { device: 'gpu', tile: null, provenance: 'measured' };
  writer.declare(table);
  for (let round = 0; round < 4; round++) {
    writer.append(evenRows(table, round * 3000, (round + 1) * 3000, (row) => row));
    for (let at = round * 100; at < (round + 1) * 100; at++) {
      const times = { startNs: BigInt(at), endNs: BigInt(at + 5) };
      writer.span({ ...where, ...times, kind: 'kernel', name: `é${at % 3}`, details: { at }, correlation: at });
    }
    writer.span({ ...where, id: 'hot', kind: 'throttle', name: 'thermal', startNs: 0n, endNs: BigInt(round) });
    writer.gap({ ...where, reason: 'dropped', message: 'Lost', startNs: BigInt(round), endNs: 9n });
    writer.commit();
  }
  return new Database(db.serialize());
}

test('a timeline that was never finished matches its checksums', () => {
  const db = unfinished();
  expect(new TimelineReader(db).search({ text: '' }).total).toBe(4 * 100 + 1);
  expect(() => checkSeals(db)).not.toThrow();
});

test.each(['spans', 'span_blocks', 'tracks', 'gaps', 'chunks', 'streams'])('a change to its %s is found', (table) => {
  const db = unfinished().exec(`UPDATE ${table} SET end_ns = end_ns + 1`);
  expect(() => checkSeals(db)).toThrow(`its table "${table}" does not match`);
});

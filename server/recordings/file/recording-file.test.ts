import { copyFileSync, readFileSync, readdirSync, truncateSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { ZescopeError } from '../../../shared/base/errors.ts';
import { ALL_TIME } from '../../storage/replay.ts';
import { packageRoot } from '../../system/paths.ts';
import { temporaryFolder } from '../../testing/app.ts';
import { importFile, summarizeFile } from '../any-file.ts';
import { makeAwkwardRecording } from '../testing/made.ts';
import { RecordingFile } from './recording-file.ts';
import { FORMAT_VERSION, upgrade, upgrades } from './schema.ts';

async function altered(sql: string) {
  const file = await makeAwkwardRecording();
  new Database(file).exec(sql).close();
  return file;
}

test.each([
  ['PRAGMA user_version = 99', /newer zescope: it has format version 99/],
  ['PRAGMA application_id = 7', /not a zescope recording/],
  ['DROP TABLE notes', /damaged: it lacks the column notes/],
  ['DROP TABLE notes; CREATE VIEW notes AS SELECT 1', /views or triggers/],
  ['CREATE TRIGGER t AFTER INSERT ON notes BEGIN DELETE FROM spans; END', /views or triggers/],
  [`UPDATE about SET json = '{"name": 5}'`, /damaged/],
  ['UPDATE blocks SET data = zeroblob(9)', /block of values does not match its checksum/],
  ['UPDATE trace_blocks SET data = zeroblob(9)', /block of values does not match its checksum/],
  ['UPDATE tracks SET end_ns = end_ns + 1', /table "tracks" does not match its checksum/],
  ['DELETE FROM gaps', /table "gaps" does not match its checksum/],
  [`DELETE FROM checksums; INSERT INTO documents VALUES ('run', 0, '', 1 << 40, x'00')`, /impossible size/],
])('after %s, the file is refused', async (sql, message) => {
  await expect(summarizeFile(await altered(sql))).rejects.toMatchObject({
    kind: 'input',
    message: expect.stringMatching(message),
  });
});

test('a file that is cut short is refused', async () => {
  const file = await makeAwkwardRecording();
  truncateSync(file, 20_000);
  await expect(summarizeFile(file)).rejects.toThrow(/damaged/);
});

test('random damage is refused, or changes nothing', async () => {
  const file = await makeAwkwardRecording();
  RecordingFile.use(file, (recording) => recording.addNote({ startNs: 1, endNs: 2, text: 'a', author: 'b' }), {
    writable: true,
  });
  const whole = readFileSync(file);
  const contents = async () => [
    await summarizeFile(file),
    RecordingFile.use(file, ({ timeline }) => [[...timeline.messages()], timeline.annotations(ALL_TIME, 2 ** 20)]),
  ];
  const expected = await contents();
  const used = [...whole.keys()].filter((at) => whole[at] !== 0);
  let harmless = 0;
  await fc.assert(
    fc.asyncProperty(fc.nat(used.length - 1), fc.integer({ min: 1, max: 255 }), async (at, bits) => {
      writeFileSync(file, whole.with(used[at], whole[used[at]] ^ bits));
      const found = await contents().catch((error) => void expect(error).toBeInstanceOf(ZescopeError));
      if (found) harmless++;
      expect(found ?? expected).toEqual(expected);
    }),
    { numRuns: 200 },
  );
  expect(harmless).toBeGreaterThan(0);
});

test('a change does not put a new checksum on old damage', async () => {
  const file = await altered(`UPDATE about SET json = replace(json, 'made', 'mad')`);
  const change = () => RecordingFile.use(file, (recording) => recording.update({ owner: 'b' }), { writable: true });
  expect(change).toThrow(/"about" does not match its checksum/);
});

// Never write this file again: it stands for those that users have.
test('a file of the first version is read as it was meant', async () => {
  const file = path.join(import.meta.dirname, 'fixtures/version-1.zescope');
  // Its 40,000 rows of 1 µs have their own number as Bytes, and 25 and 75 in turn as Busy.
  expect(await summarizeFile(file)).toMatchObject({
    durationNs: 40e6,
    series: [
      { name: 'Bytes', count: 40_000, min: 0, max: 39_999, aggregate: 20_000 * 39_999 },
      { name: '-Busy', count: 40_000, min: 25, max: 75, aggregate: 50 },
    ],
    kernels: [{ name: 'gemm', calls: 2, totalNs: 3000 }],
    gaps: [{ startNs: 100, endNs: 200, reason: 'dropped', lostRows: 5 }],
    notes: [{ text: 'Größe' }],
  });
});

test('a file of the first version is upgraded when it is changed, and not when it is read', async () => {
  const file = path.join(temporaryFolder(), 'old.zescope');
  copyFileSync(path.join(import.meta.dirname, 'fixtures/version-1.zescope'), file);
  // SQLite's header has the user_version at byte 60.
  const version = () => readFileSync(file).readUInt32BE(60);
  // Nor is it copied, which would hold up a server that lists its library.
  vi.stubEnv('TMPDIR', path.join(file, 'nowhere'));
  const before = await summarizeFile(file).finally(() => vi.unstubAllEnvs());
  expect(version()).toBe(1);
  RecordingFile.use(file, (recording) => recording.update({ owner: 'new' }), { writable: true });
  expect([version(), await summarizeFile(file)]).toEqual([FORMAT_VERSION, { ...before, owner: 'new' }]);
});

test('an older file takes only the steps that it lacks, and all of them or none', async () => {
  const db = new Database(await makeAwkwardRecording());
  const addColumn = () => db.exec('ALTER TABLE notes ADD COLUMN colour TEXT');
  expect(() => upgrade(db, [...upgrades, addColumn, addColumn])).toThrow(/duplicate column/);
  expect(db.pragma('user_version', { simple: true })).toBe(FORMAT_VERSION);
  upgrade(db, [...upgrades, addColumn]);
  expect(db.pragma('user_version', { simple: true })).toBe(FORMAT_VERSION + 1);
  expect(db.prepare('SELECT length FROM span_blocks WHERE scale = 0').pluck().get()).toBe(3);
  db.close();
});

test('a failed import leaves the file that was there, and nothing else', async () => {
  const folder = temporaryFolder();
  const [source, target] = ['source', 'target'].map((name) => path.join(folder, name));
  writeFileSync(source, 'no known format');
  writeFileSync(target, 'precious');
  await expect(importFile(source, target, { name: 'x', owner: '' })).rejects.toThrow(/no format/);
  expect([readdirSync(folder), readFileSync(target, 'utf8')]).toEqual([['source', 'target'], 'precious']);
});

test('a file past the limit is refused before it is read', async () => {
  const file = path.join(temporaryFolder(), 'huge.json');
  writeFileSync(file, '{"traceEvents":[');
  truncateSync(file, 5 * 2 ** 30);
  await expect(summarizeFile(file)).rejects.toMatchObject({ kind: 'limit', message: expect.stringContaining('4 GiB') });
});

test('a file that has its spans as rows counts each once at any resolution, and has its flows', () => {
  RecordingFile.use(path.join(packageRoot, 'examples/samples/h100-training.zescope'), ({ timeline }) => {
    const { spans } = timeline.annotations(timeline.index(), 0);
    for (const resolutionNs of [2 ** 18, 2 ** 22, 2 ** 40]) {
      const drawn = timeline.annotations(timeline.index(), resolutionNs).spans;
      expect(drawn.reduce((sum, { count }) => sum + count, 0)).toBe(spans.length);
    }
    const kernel = spans.find(({ kind }) => kind === 'kernel');
    expect(timeline.correlations(kernel.track, kernel).map((one) => timeline.flow(one))).toMatchObject([
      { launch: { correlation: kernel.correlation } },
    ]);
  });
});

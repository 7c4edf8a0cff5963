import path from 'node:path';
import { tableId, type Table } from '../../../shared/model/series.ts';
import type { Span } from '../../../shared/model/sink.ts';
import type { Contents } from '../formats/contents.ts';
import { temporaryFolder } from '../../testing/app.ts';
import { createRecording, type NewRecording } from '../file/create.ts';

export const HOSTILE = '=HYPERLINK("x"), @a;\n\'b <i>&';
export const BIG = 2n ** 60n + 1n;

export const table: Table = {
  device: 'gpu',
  deviceName: 'A GPU',
  tile: 1,
  group: 'Basic',
  kind: 'counters',
  provenance: 'simulated',
  periodNs: 1000,
  columns: [
    { name: 'Bytes', unit: 'bytes', type: 'u64', aggregation: 'sum' },
    { name: '-Busy', unit: '%', type: 'f32', aggregation: 'mean' },
  ],
};

export function launch(name: string, startNs: number, endNs: number, kind: Span['kind'] = 'kernel'): Span {
  return {
    device: 'gpu',
    tile: null,
    kind,
    name,
    startNs: BigInt(startNs),
    endNs: BigInt(endNs),
    provenance: 'simulated',
  };
}

export async function makeRecording(fill: (contents: Contents) => void, about: Partial<NewRecording> = {}) {
  const file = path.join(temporaryFolder(), 'made.zescope');
  await createRecording(file, { name: 'made', kind: 'live', owner: 'owner', ...about }, (contents) => {
    contents.segment({ clockNs: 0n, wallNs: 1_700_000_000_000_000_000n });
    fill(contents);
    return {};
  });
  return file;
}

/** Rows of 1 µs each, from time 0. */
export function appendRows(contents: Contents, bytes: bigint[], busy: number[]) {
  contents.declare(table);
  contents.append({
    table: tableId(table),
    baseNs: 0n,
    endNs: Float64Array.from(bytes, (_, row) => 1000 * (row + 1)),
    durationNs: new Float64Array(bytes.length).fill(1000),
    columns: [BigUint64Array.from(bytes), Float32Array.from(busy)],
  });
}

/** Has one of everything that an export must be careful with. */
export const makeAwkwardRecording = () =>
  makeRecording((contents) => {
    appendRows(contents, [BIG, 2n, 3n, 4n], [0.1, NaN, 50, 75]);
    contents.span({ ...launch(HOSTILE, -500, 2500), details: { size: 3, note: HOSTILE } });
    contents.span(launch('overlapping', 2000, 3000));
    contents.span(launch('overlapping', 3000, 3900));
    const location = { device: 'gpu', tile: 1, group: 'Basic', kind: null };
    contents.gap({
      ...location,
      startNs: 3100n,
      endNs: 3200n,
      reason: 'dropped',
      message: '+lost, "some"',
      lostRows: 5,
    });
  });

import { group as groupBy } from 'd3-array';
import type { RunResult } from '../../shared/kernels/result.ts';
import { recordingLimits } from '../../shared/base/limits.ts';
import { aggregationOf } from '../../shared/counters/aggregation.ts';
import type { Column } from '../../shared/model/series.ts';
import { sum } from '../../shared/base/numbers.ts';
import type { About, KernelRun } from '../../shared/recordings/recording.ts';
import { timingColumns } from '../../shared/recordings/sheet.ts';
import type { Contents } from './formats/contents.ts';
import { createRecording } from './file/create.ts';
import { writeRun } from './file/documents.ts';

/** A run's time and counters as sheets, which summaries, exports and comparisons read as they do an import's. */
function writeSheets(contents: Contents, { device, provenance, kernel, time, counters = [] }: RunResult): void {
  const location = { device: device.uuid, deviceName: device.name, provenance };
  const columns: Column[] = [
    { name: timingColumns.calls, unit: '', type: 'f64', aggregation: 'sum' },
    { name: timingColumns.total, unit: 'ns', type: 'f64', aggregation: 'sum' },
    { name: timingColumns.min, unit: 'ns', type: 'f64', aggregation: 'none' },
    { name: timingColumns.max, unit: 'ns', type: 'f64', aggregation: 'none' },
  ];
  const values = [time.samplesNs.length, sum(time.samplesNs), time.minNs, time.maxNs];
  contents.sheet({ ...location, tile: null, group: 'Timing summary', kind: 'timing', columns })({
    kernel,
    label: '',
    values,
  });

  const groups = groupBy(counters, ({ tile, group }) => `${tile} ${group}`);
  for (const metrics of groups.values()) {
    const { tile, group } = metrics[0];
    const columns = metrics.map(({ name, unit }): Column => ({
      name,
      unit,
      type: 'f64',
      aggregation: aggregationOf({ name, unit }),
    }));
    const add = contents.sheet({ ...location, tile, group, kind: 'per-kernel', columns });
    add({ kernel, label: '1', values: metrics.map(({ value }) => Number(value ?? NaN)) });
  }
}

/** Writes a kernel run, with all that it takes to run it again, as a recording. */
export function saveRun(
  file: string,
  { result, launch }: KernelRun,
  keeping: Partial<Pick<About, 'owner' | 'prunable'>> = {},
): Promise<void> {
  const { kernel, global, device, startedMs, time } = result;
  const name = (launch.title ?? `${kernel} ${global.join('×')}`).slice(0, recordingLimits.nameCharacters);
  const run = { kernel, medianNs: time.medianNs };
  return createRecording(
    file,
    { name, kind: 'run', owner: 'owner', createdMs: startedMs, devices: [device], run, ...keeping },
    (contents, db) => {
      writeSheets(contents, result);
      writeRun(db, { result, launch });
      return {};
    },
  );
}

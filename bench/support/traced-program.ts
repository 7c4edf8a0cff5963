// A recording as `record --trace` makes one, of any length: launches and their calls, counters and energy. It is made up.
import { createRecording } from '../../server/recordings/file/create.ts';
import { tableId, type Table } from '../../shared/model/series.ts';
import { spansTo, type Sink, type SpanType } from '../../shared/model/sink.ts';
import { SpanBatcher } from '../../shared/model/span-batch.ts';
import { seriesName } from '../../shared/telemetry/quantities.ts';

const KERNELS = 40;
export const KERNEL_NS = 20_000;
const LAUNCH_NS = 25_000;
const ROWS_PER_BATCH = 100;

const gpu = { device: 'gpu', deviceName: 'A GPU', tile: null, provenance: 'modelled' } as const;
const tables: Table[] = [
  {
    ...{ ...gpu, group: 'Basic', kind: 'counters', periodNs: 1e6 },
    columns: Array.from({ length: 20 }, (_, at) => ({
      name: `COUNT_${at}`,
      unit: '',
      type: 'f64',
      aggregation: 'sum',
    })),
  },
  {
    ...{ ...gpu, group: 'Power', kind: 'telemetry', periodNs: 2e7 },
    columns: [{ name: seriesName('card', 'energy'), unit: 'J', type: 'f64', aggregation: 'sum' }],
  },
];

/** Every value is 1. */
function addRows(sink: Sink, table: Table, untilNs: number): void {
  const periodNs = table.periodNs!;
  sink.declare(table);
  for (let baseNs = 0; baseNs < untilNs; baseNs += ROWS_PER_BATCH * periodNs) {
    const rows = Math.min(ROWS_PER_BATCH, Math.ceil((untilNs - baseNs) / periodNs));
    const filled = (value: number): Float64Array => new Float64Array(rows).fill(value);
    const [endNs, durationNs] = [filled(0).map((_, row) => (row + 1) * periodNs), filled(periodNs)];
    const columns = table.columns.map(() => filled(1));
    sink.append({ table: tableId(table), baseNs: BigInt(baseNs), endNs, durationNs, columns });
  }
}

export function writeTracedProgram(file: string, launches: number): Promise<void> {
  const ranNs = (launches + 1) * LAUNCH_NS;
  const call: SpanType = {
    ...gpu,
    device: 'app (1)',
    kind: 'host',
    role: 'launch',
    name: 'zeCommandListAppendLaunchKernel',
  };
  const kernels = Array.from({ length: KERNELS }, (_, at): SpanType => {
    return { ...gpu, kind: 'kernel', name: `kernel${at}`, details: { simd: 16, submitDelayNs: null } };
  });
  return createRecording(file, { name: 'bench', owner: '', kind: 'live', command: ['app'], ranNs }, (contents) => {
    contents.segment({ clockNs: 0n, wallNs: null });
    for (const table of tables) addRows(contents, table, ranNs);
    const batcher = new SpanBatcher(0n, spansTo(contents));
    for (let launch = 0; launch < launches; launch++) {
      const [ns, delayNs, correlation] = [launch * LAUNCH_NS, 5000 + ((launch * 7919) % 3000), 2 ** 31 + launch];
      batcher.add(call, ns, ns + 3000, correlation);
      batcher.add(kernels[launch % KERNELS], ns + delayNs, ns + delayNs + KERNEL_NS, correlation, [delayNs]);
    }
    batcher.flush();
    return {};
  });
}

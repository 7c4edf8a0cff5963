// Sampled counters, shared out among kernels by time.
import { group as groupBy } from 'd3-array';
import { PER_KERNEL } from '../../../shared/api/tracing.ts';
import {
  seriesId,
  tableId,
  type Batch,
  type DeviceLocation,
  type Series,
  type Table,
} from '../../../shared/model/series.ts';
import { sumOf } from '../../../shared/base/numbers.ts';
import { isWork, type Span } from '../../../shared/model/sink.ts';
import type { CodeFacts } from '../../../shared/verdict/evidence.ts';
import type { TimeRange } from '../../../shared/model/timeline.ts';
import type { KernelCounters } from '../../../shared/recordings/summary.ts';
import type { TimelineReader } from '../../storage/reader.ts';
import { ALL_TIME } from '../../storage/replay.ts';
import { asDoubles } from '../../storage/summaries.ts';
import { KernelTotals } from './kernel-totals.ts';
import { callTotals, sumsOf, workIn } from '../../../shared/trace/sums.ts';

const OVERLAPS = 'Runs beside other kernels, and shares their samples.';
const BRIEF = 'Is shorter than a sample, so its counters are estimates.';

interface Kernel {
  caveats: Set<string>;
  code?: CodeFacts;
  countedNs: Record<string, number>;
  /** By column: Σ value × share, and Σ share. */
  sums: Map<string, { total: number; weight: number }>;
}

interface Launch extends TimeRange, DeviceLocation {
  kernel: Kernel;
}

/** Walks one table's rows and the launches that it can see together, both in time order. */
class Attribution {
  readonly #table: Table;
  readonly #launches: Launch[];
  #next = 0;
  #running: Launch[] = [];

  constructor(table: Table, launches: Launch[]) {
    this.#table = table;
    this.#launches = launches.filter(
      ({ device, tile }) => device === table.device && (tile === null || table.tile === null || tile === table.tile),
    );
  }

  append({ endNs, durationNs, columns }: Batch): void {
    const combined = [...this.#table.columns.entries()].filter(
      ([, { aggregation }]) => aggregation === 'sum' || aggregation === 'mean',
    );
    const shares = Array.from(endNs).flatMap((rowEndNs, row) =>
      this.#sharesOf({ startNs: rowEndNs - durationNs[row], endNs: rowEndNs }).map(({ kernel, ns }) => ({
        kernel,
        ns,
        row,
      })),
    );
    if (shares.length === 0) return;
    const byKernel = groupBy(shares, ({ kernel }) => kernel);
    const table = tableId(this.#table);
    for (const [{ countedNs }, own] of byKernel)
      countedNs[table] = (countedNs[table] ?? 0) + sumOf(own, ({ ns }) => ns);
    for (const [position, { name, aggregation }] of combined) {
      const id = seriesId(this.#table, name);
      const values = asDoubles(columns[position], 0, endNs.length);
      for (const [kernel, own] of byKernel) {
        const sum = kernel.sums.get(id) ?? { total: 0, weight: 0 };
        for (const { row, ns } of own) {
          if (Number.isNaN(values[row])) continue;
          sum.total += values[row] * (aggregation === 'sum' ? ns / durationNs[row] : ns);
          sum.weight = aggregation === 'sum' ? 1 : sum.weight + ns;
        }
        if (sum.weight > 0) kernel.sums.set(id, sum);
      }
    }
  }

  /** How much of a row's time is each launch's. Launches that run together get no more than the row between them. */
  #sharesOf(row: TimeRange): { kernel: Kernel; ns: number }[] {
    while (this.#launches[this.#next]?.startNs < row.endNs) this.#running.push(this.#launches[this.#next++]);
    this.#running = this.#running.filter(({ endNs }) => endNs > row.startNs);
    const rowNs = row.endNs - row.startNs;
    // A query's row is that of one launch, whatever ran beside it.
    const own =
      this.#table.group.endsWith(PER_KERNEL) &&
      this.#running.find(({ startNs, endNs }) => startNs === row.startNs && endNs === row.endNs);
    let [busyNs, coveredNs, reachedNs] = [0, 0, row.startNs];
    const shares = this.#running.map(({ kernel, startNs, endNs }) => {
      const [fromNs, toNs] = [Math.max(startNs, row.startNs), Math.min(endNs, row.endNs)];
      busyNs += toNs - fromNs;
      coveredNs += Math.max(0, toNs - Math.max(fromNs, reachedNs));
      reachedNs = Math.max(reachedNs, toNs);
      if (!own && endNs - startNs < rowNs) kernel.caveats.add(BRIEF);
      return { kernel, ns: toNs - fromNs };
    });
    if (busyNs > coveredNs) for (const { kernel } of shares) kernel.caveats.add(OVERLAPS);
    if (own) return [{ kernel: own.kernel, ns: rowNs }];
    return shares.filter(({ ns }) => ns > 0).map(({ kernel, ns }) => ({ kernel, ns: (ns * coveredNs) / busyNs }));
  }
}

/** A series' name, with as much of its location as tells it from the others of that name. */
function distinctName({ name, device, deviceName, tile, group }: Series, all: Series[]): string {
  const namesakes = all.filter((other) => other.name === name);
  const strangers = namesakes.filter((other) => other.device !== device);
  const location = [
    strangers.length > 0 && (strangers.some((other) => other.deviceName === deviceName) ? device : deviceName),
    tile !== null && namesakes.length > 1 && `tile ${tile}`,
    namesakes.some((other) => other.group !== group) && group,
  ].filter(Boolean);
  return location.length > 0 ? `${name} (${location.join(', ')})` : name;
}

function codeOf({ kind, details = {} }: Span): CodeFacts | undefined {
  const { simd: simdWidth, registers, spillBytes, privateBytes, slmBytes: localBytes } = details;
  const facts = Object.entries({ simdWidth, registers, spillBytes, privateBytes, localBytes });
  return kind === 'kernel' ? Object.fromEntries(facts.filter(([, value]) => typeof value === 'number')) : undefined;
}

/** A launch that crosses an edge of the range counts with the part inside. */
export function kernelCounters(timeline: TimelineReader, range = ALL_TIME): KernelCounters {
  if (timeline.hasKernelSums()) {
    const { catalogue, totals } = timeline.facts().totals({ ...range, cutsSpans: true });
    const kernels = callTotals(workIn(sumsOf(catalogue, totals).spans));
    return { columns: [], kernels: kernels.map((total) => ({ ...total, values: [], caveats: [], countedNs: {} })) };
  }
  const totals = new KernelTotals();
  const kernels = new Map<string, Kernel>();
  const launches: Launch[] = [];
  let longestRowNs = 0;
  timeline.replay(
    {
      append: ({ durationNs }) =>
        void (longestRowNs = durationNs.reduce((most, ns) => Math.max(most, ns), longestRowNs)),
      span(span) {
        if (!isWork(span)) return;
        const [startNs, endNs] = [
          Math.max(Number(span.startNs), range.startNs),
          Math.min(Number(span.endNs), range.endNs),
        ];
        totals.add(span.name, endNs - startNs);
        if (!kernels.has(span.name))
          kernels.set(span.name, { caveats: new Set(), code: codeOf(span), countedNs: {}, sums: new Map() });
        // Rows are replayed before spans, so by now it is known whether there are any to share out.
        if (longestRowNs > 0)
          launches.push({ device: span.device, tile: span.tile, startNs, endNs, kernel: kernels.get(span.name)! });
      },
    },
    range,
  );
  launches.sort((a, b) => a.startNs - b.startNs);

  const attributions = new Map<string, Attribution>();
  const sink = {
    declare: (table: Table) => void attributions.set(tableId(table), new Attribution(table, launches)),
    append: (batch: Batch) => attributions.get(batch.table)?.append(batch),
  };
  if (launches.length > 0)
    timeline.replayRows(sink, { ...range, endNs: range.endNs + longestRowNs }, ({ kind }) => kind === 'counters');

  const measured = new Set([...kernels.values()].flatMap(({ sums }) => [...sums.keys()]));
  const series = timeline.index().series.filter(({ id }) => measured.has(id));
  const columns = series.map((each) => ({ id: each.id, unit: each.unit, name: distinctName(each, series) }));
  return {
    columns,
    kernels: totals.list().map((total) => {
      const { sums, caveats, countedNs, code } = kernels.get(total.name)!;
      const values = columns.map(({ id }) => sums.get(id)).map((sum) => (sum ? sum.total / sum.weight : null));
      return { ...total, values, caveats: [...caveats], countedNs, code };
    }),
  };
}

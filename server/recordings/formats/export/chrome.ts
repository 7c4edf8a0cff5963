import { tableId, type Batch, type DeviceLocation, type Table } from '../../../../shared/model/series.ts';
import { isEpisode, type Gap, type Segment, type Span } from '../../../../shared/model/sink.ts';
import { spanTrackId } from '../../../../shared/model/timeline.ts';
import type { Sheet, SheetRow } from '../../../../shared/recordings/sheet.ts';
import type { LaunchContext } from '../../../../shared/threads/context.ts';
import type { ThreadTable } from '../../../../shared/threads/table.ts';
import { scheduleOf } from '../../../../shared/threads/timing.ts';
import { derivedColumns } from '../../../../shared/verdict/counters/derived-columns.ts';
import { remember } from '../../../../shared/base/remember.ts';
import { ignoreContents, type Contents } from '../contents.ts';
import { ROW_EVENT, SPAN_FIELDS, counterKey } from '../own-trace.ts';
import { threadColumnNames, threadColumns } from '../thread-columns.ts';
import { Flows } from './flows.ts';
import { assignLanes } from './lanes.ts';
import { writeText } from './text-writer.ts';
import { TraceEvents } from './trace-events.ts';

const categories = {
  kernel: 'gpu_op',
  copy: 'gpu_op',
  sync: 'gpu_op',
  host: 'cpu_op',
  throttle: 'throttle',
  alert: 'alert',
};

/** What a first pass over the recording finds. */
interface Layout {
  /** Perfetto has no times before zero, so a recording with whole kernels or calls there is moved by this much. */
  shiftNs: number;
  /** Of each span and gap, in the order they are replayed. */
  lanes: Uint32Array;
}

function layOut(replay: (contents: Contents) => void): Layout {
  const intervals = { start: [] as number[], end: [] as number[], group: [] as number[] };
  const groups = new Map<string, number>();
  let earliestNs = 0;
  let mustMove = false;
  const add = (track: string, { startNs, endNs }: Span | Gap): void => {
    intervals.start.push(Number(startNs));
    intervals.end.push(Math.max(Number(startNs), Number(endNs)));
    intervals.group.push(remember(groups, track, () => groups.size));
    earliestNs = Math.min(earliestNs, Number(startNs));
  };
  replay({
    ...ignoreContents,
    append: ({ endNs, durationNs }) =>
      endNs.forEach((ns, row) => (earliestNs = Math.min(earliestNs, ns - durationNs[row]))),
    span(span) {
      add(spanTrackId(span), span);
      mustMove ||= span.endNs < 0n && !isEpisode(span);
    },
    gap: (gap) => add('', gap),
  });
  return { shiftNs: mustMove ? Math.ceil(-earliestNs) : 0, lanes: assignLanes(intervals) };
}

/** Counter tracks that share their events. */
interface Counters {
  write: ReturnType<TraceEvents['counter']>;
  valuesIn: (batch: Batch, row: number) => (number | bigint)[];
}

class TraceWriter implements Contents {
  readonly flows = new Flows();
  readonly #events: TraceEvents;
  readonly #layout: Layout;
  readonly #context?: LaunchContext;
  readonly #tables = new Map<string, { json: string; counters: Counters[] }>();
  readonly #tracks = new Map<string, number>();
  readonly #deviceNames = new Map<string, string>();
  #gapProcess?: number;
  #intervals = 0;

  constructor(events: TraceEvents, layout: Layout, context?: LaunchContext) {
    this.#events = events;
    this.#layout = layout;
    this.#context = context;
  }

  segment({ wallNs }: Segment): void {
    if (wallNs !== null)
      this.#events.process('zescope', { role: 'origin', wallNs: String(wallNs - BigInt(this.#layout.shiftNs)) });
  }

  declare(table: Table): void {
    this.#deviceNames.set(table.device, table.deviceName);
    const json = JSON.stringify(table);
    if (this.#tables.get(tableId(table))?.json === json) return;
    const pid = this.#events.process(this.#title(table, table.group), { role: 'table', table });
    const counters: Counters[] = [
      {
        write: this.#events.counter(pid, table.group, table.columns.map(counterKey)),
        valuesIn: ({ columns }, row) => columns.map((column) => column[row]),
      },
    ];
    const derived = derivedColumns(table);
    if (derived.length > 0) {
      const ownPid = this.#events.process(this.#title(table, `derived from ${table.group}`), { role: 'derived' });
      const keys = derived.map(({ series }) => counterKey(series));
      counters.push({
        write: this.#events.counter(ownPid, table.group, keys),
        valuesIn: (batch, row) => derived.map(({ valueIn }) => valueIn(batch, row)),
      });
    }
    this.#tables.set(tableId(table), { json, counters });
  }

  append(batch: Batch): void {
    const { counters } = this.#tables.get(batch.table)!;
    batch.endNs.forEach((rowEndNs, row) => {
      const rowNs = Math.round(batch.durationNs[row]);
      const startNs = Math.round(rowEndNs) + this.#layout.shiftNs - rowNs;
      for (const { write, valuesIn } of counters) write(startNs, rowNs, valuesIn(batch, row));
    });
  }

  span(span: Span): void {
    const { device, tile, kind, lane, provenance, deviceName, rank, name, role, correlation, details } = span;
    const pid = remember(this.#tracks, spanTrackId(span), () => {
      if (deviceName) this.#deviceNames.set(device, deviceName);
      const track = { device, tile, kind, lane, provenance, deviceName, rank, name: '' };
      return this.#events.process(this.#title(span, `${lane ?? ''} ${kind}`.trim()), { role: 'spans', track });
    });
    const times = this.#times(span);
    const tid = this.#events.slice(pid, this.#nextLane(), {
      name,
      cat: categories[kind],
      ...times,
      args: details,
      [SPAN_FIELDS]: role || correlation ? { role, correlation } : undefined,
    });
    this.flows.add(span, { pid, tid, ns: times.startNs });
  }

  gap(gap: Gap): void {
    const { startNs, endNs, ...args } = gap;
    this.#gapProcess ??= this.#events.process('Gaps', { role: 'gaps' });
    this.#events.slice(this.#gapProcess, this.#nextLane(), { name: gap.reason, cat: 'gap', ...this.#times(gap), args });
  }

  sheet(sheet: Sheet): (row: SheetRow) => void {
    const pid = this.#events.process(this.#title(sheet, sheet.group), { role: 'sheet', sheet });
    return (row) => this.#events.event({ ph: 'M', name: ROW_EVENT, pid, args: row });
  }

  threads(table: ThreadTable): void {
    const { provenance, cyclesPerSecond, stitched, core, group } = table;
    const origin = stitched ? `${provenance}, put together from ${stitched.launches} launches` : provenance;
    const title = `Threads (${origin}${cyclesPerSecond ? '' : ', a cycle drawn as 1 ns'})`;
    const pid = this.#events.process(title, { role: 'threads', provenance, cyclesPerSecond, stitched });
    const schedule = scheduleOf(table, this.#context);
    const toNs = (cycles: number): number => Math.round((cycles * 1e9) / (cyclesPerSecond ?? 1e9)) || 0;
    const start = schedule.start.map(toNs);
    const end = schedule.start.map((cycles, row) => toNs(cycles + schedule.cycles[row]));
    const lanes = assignLanes({ start, end, group: core ?? new Uint8Array(start.length) });
    start.forEach((startNs, row) => {
      const places = threadColumnNames.map((name) => [name, table[threadColumns[name]]?.[row]] as const);
      const args = { start: String(table.start[row]), end: String(table.end[row]), ...Object.fromEntries(places) };
      if (Number.isNaN(schedule.cycles[row]))
        return this.#events.event({ ph: 'i', s: 'p', name: 'invalid record', pid, ts: 0, args });
      const lane = core ? `Core ${core[row]}, lane ${lanes[row]}` : `Lane ${lanes[row]}`;
      this.#events.slice(pid, lane, {
        name: group ? `group ${group[row]}` : 'thread',
        cat: 'thread',
        startNs,
        endNs: end[row],
        args,
      });
    });
  }

  #nextLane(): string {
    return `Lane ${this.#layout.lanes[this.#intervals++]}`;
  }

  #times({ startNs, endNs }: Span | Gap): { startNs: number; endNs: number } {
    return { startNs: Number(startNs) + this.#layout.shiftNs, endNs: Number(endNs) + this.#layout.shiftNs };
  }

  #title({ device, tile, provenance }: DeviceLocation & { provenance: string }, what: string): string {
    return `${this.#deviceNames.get(device) ?? device}${tile === null ? '' : `, tile ${tile}`}: ${what} (${provenance})`;
  }
}

/** `replay` is called twice. `context` tells how a kernel run's clocks are aligned. */
export function writeChromeTrace(file: string, replay: (contents: Contents) => void, context?: LaunchContext): void {
  const layout = layOut(replay);
  writeText(file, (write) => {
    write('{"displayTimeUnit":"ns","traceEvents":[');
    const events = new TraceEvents(write);
    const writer = new TraceWriter(events, layout, context);
    replay(writer);
    writer.flows.write(events);
    write('\n]}\n');
  });
}

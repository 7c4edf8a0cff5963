// What the host was doing at each moment, and in which operator and range it made each launch.
import { firstWhere } from '../base/numbers.ts';
import {
  byTrackKey,
  onTracks,
  processKeyOf,
  type Role,
  type Spans,
  type TraceColumns,
  type TraceTrack,
} from './columns.ts';
import { Correlated } from './correlated.ts';
import { Layer, NONE } from './layer.ts';
import { isCall, isFrameworkRange } from './roles.ts';
import { Cursor } from './time-order.ts';

/** Unless they say otherwise, its parts are of the threads that give the GPU work. Lists are in time order. */
export class Process {
  readonly rank: number | null;
  readonly steps: Spans;
  readonly ranges: Layer;
  readonly calls: Layer;
  readonly operators: Layer;
  /** What idle time is named after, the best first: those three, and then other threads' ranges. */
  readonly namers: Layer[];
  /** Compiling and communication, on any thread. */
  readonly blockers: Layer;
  readonly waits: number[];
  #waitEnds = new Cursor(Float64Array.of(Infinity));
  readonly launchesAndWaits: Spans;
  /** Launches with no work of their own, as when a list that was filled earlier is handed over. */
  readonly submissions: Spans;
  readonly pauses: Layer;

  constructor(
    readonly key: string,
    columns: TraceColumns,
    spans: Spans,
    isShown: (range: number) => boolean,
  ) {
    const { tracks, track } = columns;
    const withRole = (among: Spans, ...roles: Role[]): Spans => columns.withRole(among, (role) => roles.includes(role));
    const feeding = new Set([...columns.feeding].map((at) => tracks[at]).filter((each) => processKeyOf(each) === key));
    const feeds = (thread: TraceTrack): boolean => feeding.size === 0 || feeding.has(thread);
    const own = onTracks(columns, spans, feeds);
    // Most spans are calls and operators, which the lists of the others need not each go through.
    const rare = withRole(spans, 'range', 'step', 'wait', 'compile', 'communication', 'pause');
    const ownRare = onTracks(columns, rare, feeds);
    const ranges = withRole(rare, 'range').filter(isShown);
    this.rank = tracks[track[spans[0]]].rank;
    this.steps = withRole(ownRare, 'step');
    this.ranges = new Layer(columns, onTracks(columns, ranges, feeds));
    const otherThreadsRanges = new Layer(
      columns,
      onTracks(columns, ranges, (thread) => !feeds(thread)),
    );
    this.calls = new Layer(columns, columns.withRole(own, isCall));
    this.operators = new Layer(columns, withRole(own, 'operator'));
    this.namers = [this.ranges, this.calls, this.operators, otherThreadsRanges].filter(({ isEmpty }) => !isEmpty);
    this.blockers = new Layer(columns, withRole(rare, 'compile', 'communication'));
    this.pauses = new Layer(columns, withRole(rare, 'pause'));
    this.waits = Array.from(withRole(ownRare, 'wait'));
    this.launchesAndWaits = withRole(own, 'launch', 'wait');
    this.submissions = withRole(columns.unlinked(this.launchesAndWaits), 'launch');
  }

  /** Once all its waits are known. */
  orderWaits({ endNs }: TraceColumns): void {
    this.waits.sort((a, b) => endNs[a] - endNs[b]);
    this.#waitEnds = new Cursor(Float64Array.from([...this.waits.map((wait) => endNs[wait]), Infinity]));
  }

  /** The last wait that has ended at a time, or `NONE`. */
  waitBefore(ns: number): number {
    const ended = this.#waitEnds.firstAfter(ns);
    return ended > 0 ? this.waits[ended - 1] : NONE;
  }
}

interface Open {
  span: number;
  step: boolean;
  children: number;
  lastChild: number;
}

/** Of a runtime's call and the driver's calls in it, the outermost is the launch. `onHost` is in time order. */
function launchesOf(columns: TraceColumns, onHost: Spans, work: Spans): Int32Array {
  const launches = columns.scratch.ints(columns.length).fill(NONE);
  link(new Correlated(columns, onHost), columns.correlation, work, launches);
  return launches;
}

function link(calls: Correlated, correlation: Float64Array, work: Spans, launches: Int32Array): void {
  for (let at = 0; at < work.length; at++) launches[work[at]] = calls.first(correlation[work[at]]);
}

export class Host {
  readonly processes: Process[] = [];
  readonly #columns: TraceColumns;
  readonly #repeats: Int32Array;
  readonly #operator: Int32Array;
  readonly #range: Int32Array;
  readonly #byTrack: (Process | undefined)[];
  /** For a kernel or a copy, the call that it came from. */
  readonly #launch: Int32Array;

  /** `spans` are the host's that have a role, in time order, and `work` the devices' kernels and copies. */
  constructor(columns: TraceColumns, spans: Spans, work: Spans) {
    this.#columns = columns;
    this.#repeats = columns.scratch.ints(columns.length).fill(0);
    this.#operator = columns.scratch.ints(columns.length).fill(NONE);
    this.#range = columns.scratch.ints(columns.length).fill(NONE);
    for (const thread of byTrackKey(columns, spans, (_, position) => String(position)).values())
      for (const open of this.#nest(thread)) this.#close(open);
    const isShown = (range: number): boolean => this.#range[range] === range;
    for (const [key, own] of byTrackKey(columns, spans, processKeyOf))
      this.processes.push(new Process(key, columns, own, isShown));
    const byKey = new Map(this.processes.map((process) => [process.key, process]));
    this.#byTrack = columns.tracks.map((track) => byKey.get(processKeyOf(track)));
    this.#launch = launchesOf(columns, spans, work);
    const readback = columns.readback.subarray(0, columns.length);
    for (let copy = readback.indexOf(1); copy >= 0; copy = readback.indexOf(1, copy + 1)) this.#addImpliedWait(copy);
    for (const process of this.processes) process.orderWaits(columns);
  }

  launchOf(work: number): number {
    return this.#launch[work];
  }

  /** An operator that only passes on to one of its own name is one call with it, as PyTorch counts. */
  isRepeat(span: number): boolean {
    return this.#repeats[span] === 1;
  }

  processOf(span: number): Process {
    return this.#byTrack[this.#columns.track[span]]!;
  }

  operatorOf(launch: number): number {
    return this.#operator[launch];
  }

  /** PyTorch runs the backward pass on a thread of its own, while the program's thread waits in its range. */
  rangeOf(launch: number): number {
    const own = this.#range[launch];
    return own === NONE ? this.processOf(launch).ranges.spanAt(this.#columns.startNs[launch]) : own;
  }

  /** A call or an operator that outlasts its own copy to the host waited for it, though some tracers record no wait. */
  #addImpliedWait(copy: number): void {
    const columns = this.#columns;
    const launch = this.launchOf(copy);
    if (launch === NONE) return;
    const holder = [launch, this.operatorOf(launch)].find(
      (span) => span !== NONE && columns.endNs[span] >= columns.endNs[copy],
    );
    if (holder === undefined) return;
    const { waits, launchesAndWaits: calls } = this.processOf(launch);
    const next =
      calls[firstWhere(0, calls.length, (at) => columns.startNs[calls[at]] > columns.startNs[launch])] ?? NONE;
    const isRecorded =
      columns.role(launch) === 'wait' ||
      (next !== NONE && columns.role(next) === 'wait' && columns.startNs[next] < columns.endNs[holder]);
    if (!isRecorded) waits.push(holder);
  }

  /** Gives the spans that are still open at the start of the last. */
  #nest(thread: Spans): Open[] {
    const columns = this.#columns;
    const { startNs, endNs, name, names } = columns;
    const open: Open[] = [];
    for (let at = 0; at < thread.length; at++) {
      const span = thread[at];
      // By its middle, since rounded times let a span stick out of its parent or into the one before it.
      while (open.length > 0 && endNs[open[open.length - 1].span] <= (startNs[span] + endNs[span]) / 2)
        this.#close(open.pop()!);
      const parent = open.length > 0 ? open[open.length - 1] : undefined;
      if (columns.role(span) === 'pause') continue;
      if (parent) {
        parent.children++;
        parent.lastChild = span;
        this.#operator[span] = this.#operator[parent.span];
        this.#range[span] = this.#range[parent.span];
        if (parent.step && columns.role(span) === 'step') columns.setRole(span, 'range');
      }
      const role = columns.role(span);
      const outer = this.#range[span];
      if (role === 'operator') this.#operator[span] = span;
      if (role === 'range' && (outer === NONE || !isFrameworkRange(names[name[span]]))) this.#range[span] = span;
      open.push({ span, step: role === 'step' || parent?.step === true, children: 0, lastChild: NONE });
    }
    return open;
  }

  #close({ span, children, lastChild }: Open): void {
    const columns = this.#columns;
    if (children === 1 && columns.name[lastChild] === columns.name[span] && columns.role(lastChild) === 'operator')
      this.#repeats[lastChild] = 1;
  }
}

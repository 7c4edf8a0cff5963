// What the host was doing at each moment, and in which operator and range it made each launch.
import { group as groupBy } from 'd3-array';
import { firstWhere } from '../base/numbers.ts';
import type { SpanRole } from '../model/sink.ts';
import type { TraceColumns } from './columns.ts';
import { Layer, NONE } from './layer.ts';
import { isCall, isFrameworkRange } from './roles.ts';

/** Unless they say otherwise, its parts are of the threads that give the GPU work. Lists are in time order. */
export class Process {
  readonly rank: number | null;
  readonly steps: number[];
  readonly ranges: Layer;
  readonly calls: Layer;
  readonly operators: Layer;
  readonly otherThreadsRanges: Layer;
  /** Compiling and communication, on any thread. */
  readonly blockers: Layer;
  /** By their ends. */
  readonly waits: number[];
  readonly launchesAndWaits: number[];
  /** Launches with no work of their own, as when a list that was filled earlier is handed over. */
  readonly submissions: number[];

  constructor(columns: TraceColumns, spans: number[], isShown: (range: number) => boolean) {
    const { track, correlation } = columns;
    const withRole = (among: number[], ...roles: SpanRole[]): number[] =>
      among.filter((span) => roles.includes(columns.role(span)!));
    const feeding = new Set(withRole(spans, 'launch', 'step').map((span) => track[span]));
    const feeds = (span: number): boolean => feeding.size === 0 || feeding.has(track[span]);
    const own = spans.filter(feeds);
    const ranges = withRole(spans, 'range').filter(isShown);
    this.rank = columns.tracks[track[spans[0]]].rank;
    this.steps = withRole(own, 'step');
    this.ranges = new Layer(columns, ranges.filter(feeds));
    this.otherThreadsRanges = new Layer(
      columns,
      ranges.filter((span) => !feeds(span)),
    );
    this.calls = new Layer(
      columns,
      own.filter((span) => isCall(columns.role(span))),
    );
    this.operators = new Layer(columns, withRole(own, 'operator'));
    this.blockers = new Layer(columns, withRole(spans, 'compile', 'communication'));
    this.waits = withRole(own, 'wait');
    this.launchesAndWaits = withRole(own, 'launch', 'wait');
    this.submissions = withRole(own, 'launch').filter((span) => correlation[span] === 0);
  }
}

interface Open {
  span: number;
  step: boolean;
  children: number;
  lastChild: number;
}

export class Host {
  readonly processes: Process[] = [];
  /** An operator that only passes on to one of its own name is one call with it, as PyTorch counts. */
  readonly repeats = new Set<number>();
  readonly #columns: TraceColumns;
  readonly #operator: Int32Array;
  readonly #range: Int32Array;
  readonly #byTrack = new Map<number, Process>();
  /** By correlation. Of a runtime's call and the driver's calls in it, the outermost comes first. */
  readonly #launches: number[];

  /** `spans` are the host's that have a role, in time order. */
  constructor(columns: TraceColumns, spans: number[]) {
    const { track, tracks, correlation } = columns;
    this.#columns = columns;
    this.#operator = new Int32Array(columns.length).fill(NONE);
    this.#range = new Int32Array(columns.length).fill(NONE);
    for (const thread of groupBy(spans, (span) => track[span]).values()) this.#nest(thread);
    const processKeys = tracks.map(({ device, rank }) => `${rank} ${device}`);
    for (const own of groupBy(spans, (span) => processKeys[track[span]]).values()) {
      const process = new Process(columns, own, (range) => this.#range[range] === range);
      this.processes.push(process);
      for (const span of own) this.#byTrack.set(track[span], process);
    }
    this.#launches = spans.filter((span) => correlation[span] > 0).sort((a, b) => correlation[a] - correlation[b]);
    for (let span = 0; span < columns.length; span++) if (columns.readback[span]) this.#addImpliedWait(span);
    for (const { waits } of this.processes) waits.sort((a, b) => columns.endNs[a] - columns.endNs[b]);
  }

  launchOf(work: number): number {
    const [{ correlation }, launches] = [this.#columns, this.#launches];
    const at = firstWhere(0, launches.length, (place) => correlation[launches[place]] >= correlation[work]);
    return at < launches.length && correlation[launches[at]] === correlation[work] ? launches[at] : NONE;
  }

  processOf(span: number): Process {
    return this.#byTrack.get(this.#columns.track[span])!;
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

  #nest(thread: number[]): void {
    const columns = this.#columns;
    const { startNs, endNs, name, names } = columns;
    const open: Open[] = [];
    const close = (): void => {
      const { span, children, lastChild } = open.pop()!;
      if (children === 1 && name[lastChild] === name[span] && columns.role(lastChild) === 'operator')
        this.repeats.add(lastChild);
    };
    for (const span of thread) {
      // By its middle, since rounded times let a span stick out of its parent or into the one before it.
      while (open.length > 0 && endNs[open[open.length - 1].span] <= (startNs[span] + endNs[span]) / 2) close();
      const parent = open.at(-1);
      if (parent) {
        parent.children++;
        parent.lastChild = span;
        this.#operator[span] = this.#operator[parent.span];
        this.#range[span] = this.#range[parent.span];
        if (parent.step && columns.role(span) === 'step') columns.setRole(span, 'range');
      }
      const [role, outer] = [columns.role(span), this.#range[span]];
      if (role === 'operator') this.#operator[span] = span;
      if (role === 'range' && (outer === NONE || !isFrameworkRange(names[name[span]]))) this.#range[span] = span;
      open.push({ span, step: role === 'step' || parent?.step === true, children: 0, lastChild: NONE });
    }
    while (open.length > 0) close();
  }
}

// What the host was doing at each moment, and in which operator and range it made each launch.
import { firstWhere } from '../base/numbers.ts';
import { byTrackKey, processKeyOf, type TraceColumns } from './columns.ts';
import { Correlated } from './correlated.ts';
import { Layer, NONE } from './layer.ts';
import { isCall, isFrameworkRange } from './roles.ts';

/** Unless they say otherwise, its parts are of the threads that give the GPU work. Lists are in time order. */
export class Process {
  readonly rank: number | null;
  readonly steps: number[] = [];
  readonly ranges: Layer;
  readonly calls: Layer;
  readonly operators: Layer;
  readonly otherThreadsRanges: Layer;
  /** Compiling and communication, on any thread. */
  readonly blockers: Layer;
  /** By their ends. */
  readonly waits: number[] = [];
  readonly launchesAndWaits: number[] = [];
  /** Launches with no work of their own, as when a list that was filled earlier is handed over. */
  readonly submissions: number[] = [];
  readonly pauses: Layer;

  /** `feeding` are those of its threads that launch or mark steps. If there are none, all count. */
  constructor(
    readonly key: string,
    columns: TraceColumns,
    spans: number[],
    feeding: boolean[] | undefined,
    isShown: (range: number) => boolean,
  ) {
    const { track, correlation } = columns;
    const [ranges, otherThreadsRanges, calls, operators, blockers, pauses]: number[][] = [[], [], [], [], [], []];
    for (const span of spans) {
      const role = columns.role(span);
      const feeds = !feeding || feeding[track[span]];
      if (role === 'range' && isShown(span)) (feeds ? ranges : otherThreadsRanges).push(span);
      if (role === 'compile' || role === 'communication') blockers.push(span);
      if (role === 'pause') pauses.push(span);
      if (!feeds) continue;
      if (role === 'step') this.steps.push(span);
      if (role === 'operator') operators.push(span);
      else if (isCall(role)) calls.push(span);
      if (role === 'wait') this.waits.push(span);
      if (role === 'launch' || role === 'wait') this.launchesAndWaits.push(span);
      if (role === 'launch' && correlation[span] === 0) this.submissions.push(span);
    }
    this.rank = columns.tracks[track[spans[0]]].rank;
    this.ranges = new Layer(columns, ranges);
    this.otherThreadsRanges = new Layer(columns, otherThreadsRanges);
    this.calls = new Layer(columns, calls);
    this.operators = new Layer(columns, operators);
    this.blockers = new Layer(columns, blockers);
    this.pauses = new Layer(columns, pauses);
  }
}

interface Open {
  span: number;
  step: boolean;
  children: number;
  lastChild: number;
}

/** Of a runtime's call and the driver's calls in it, the outermost is the launch. `onHost` is in time order. */
function launchesOf(columns: TraceColumns, onHost: number[]): Int32Array {
  const { correlation, length } = columns;
  const byCorrelation = new Correlated(correlation, onHost);
  const launches = new Int32Array(length).fill(NONE);
  for (let span = 0; span < length; span++)
    if (correlation[span] > 0 && columns.kind(span) !== 'host') launches[span] = byCorrelation.first(correlation[span]);
  return launches;
}

export class Host {
  readonly processes: Process[] = [];
  /** An operator that only passes on to one of its own name is one call with it, as PyTorch counts. */
  readonly repeats = new Set<number>();
  readonly #columns: TraceColumns;
  readonly #operator: Int32Array;
  readonly #range: Int32Array;
  readonly #byTrack: Process[] = [];
  /** For a span of a device, the call that it came from. */
  readonly #launch: Int32Array;

  /** `spans` are the host's that have a role, in time order. */
  constructor(columns: TraceColumns, spans: number[]) {
    const { track, tracks, feeding } = columns;
    this.#columns = columns;
    this.#operator = new Int32Array(columns.length).fill(NONE);
    this.#range = new Int32Array(columns.length).fill(NONE);
    for (const thread of byTrackKey(columns, spans, (_, position) => String(position)).values()) this.#nest(thread);
    const feeds = tracks.map((_, position) => feeding.has(position));
    const fed = new Set([...feeding].map((position) => processKeyOf(tracks[position])));
    const isShown = (range: number): boolean => this.#range[range] === range;
    for (const [key, own] of byTrackKey(columns, spans, processKeyOf)) {
      const process = new Process(key, columns, own, fed.has(key) ? feeds : undefined, isShown);
      this.processes.push(process);
      for (const span of own) this.#byTrack[track[span]] = process;
    }
    this.#launch = launchesOf(columns, spans);
    for (let span = 0; span < columns.length; span++) if (columns.readback[span]) this.#addImpliedWait(span);
    for (const { waits } of this.processes) waits.sort((a, b) => columns.endNs[a] - columns.endNs[b]);
  }

  launchOf(work: number): number {
    return this.#launch[work];
  }

  processOf(span: number): Process {
    return this.#byTrack[this.#columns.track[span]];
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
      if (columns.role(span) === 'pause') continue;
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

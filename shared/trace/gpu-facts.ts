// How one GPU's time was spent.
import type { TimeRange } from '../model/timeline.ts';
import { NO_SPANS, onTracks, type Spans, type TraceColumns } from './columns.ts';
import type { Gpu } from './explanation.ts';
import type { FactVisitor, Label, Labels } from './facts.ts';
import type { Host, Process } from './host.ts';
import { IdleJudge, type Gap, type IdleTag, type IdleVisitor } from './idle.ts';
import { Layer, NONE, Pieces, cut } from './layer.ts';
import { StepTimes } from './steps.ts';

/**
 * A long trace is read a window at a time, each starting where the last one ended. The columns then hold every span that
 * touches `context`, each GPU's last work before it and first work after it, and the launches of all that work with the
 * spans around them.
 */
export interface Window extends TimeRange {
  context: TimeRange;
}

/** What the facts of a window are found in, and where they go. */
export interface Scene {
  window: Window;
  columns: TraceColumns;
  host: Host;
  labels: Labels;
  visit: FactVisitor;
}

const typeOf = (columns: TraceColumns, span: number): 'compute' | 'communication' | 'copy' =>
  columns.role(span) === 'communication' ? 'communication' : columns.kind(span) === 'copy' ? 'copy' : 'compute';

/** Where they overlap, the time is that of the first of these. */
function byType(columns: TraceColumns, work: Spans): Spans[] {
  const own = columns.withRole(work, (role) => role !== 'communication');
  return [
    onTracks(columns, own, ({ kind }) => kind !== 'copy'),
    columns.withRole(work, (role) => role === 'communication'),
    onTracks(columns, own, ({ kind }) => kind === 'copy'),
  ];
}

export class GpuFacts {
  readonly steps = new StepTimes();
  readonly #owner: number;
  readonly #judge = new IdleJudge();
  /** The key of the process of its first launch. */
  #linked?: string;
  #reachedNs = -Infinity;
  /** That of a gap which goes on past `#reachedNs`. */
  #openCause?: IdleTag;

  constructor(
    readonly gpu: Gpu,
    owner: number,
  ) {
    this.#owner = owner;
  }

  /** `work` is in time order. */
  add(scene: Scene, work: Spans, throttles: Layer): void {
    const { window, columns, host, labels, visit } = scene;
    const { startNs, endNs } = columns;
    const launches = new Int32Array(work.length);
    for (let at = 0; at < work.length; at++) launches[at] = host.launchOf(work[at]);
    const main = this.#processFor(host, launches);
    this.steps.enter(columns, main?.steps ?? NO_SPANS);
    const queued = labels.idOf('queued', this.#owner);
    const extent = { startNs: startNs[work[0]], endNs: -Infinity };
    for (let at = 0; at < work.length; at++) {
      const span = work[at];
      const launchedNs = startNs[launches[at] === NONE ? span : launches[at]];
      const isInside = startNs[span] >= window.startNs && startNs[span] < window.endNs;
      if (isInside && launchedNs < startNs[span]) visit(queued, launchedNs, startNs[span]);
      this.steps.addWork(launchedNs, endNs[span]);
      if (endNs[span] > extent.endNs) extent.endNs = endNs[span];
    }

    this.steps.sweepFrom(this.#reachedNs);
    this.#judge.enter(columns, work, window.context.startNs);
    this.#sweep(scene, { work, launches, main, throttles, extent });
    this.steps.leave();
    if (!main) return;
    const before = { startNs: window.startNs, endNs: Math.min(window.endNs, extent.startNs) };
    const after = { startNs: Math.max(window.startNs, extent.endNs), endNs: window.endNs };
    this.#addCovered(scene, 'outside', main.blockers, before, 'compile');
    this.#addCovered(scene, 'outside', main.blockers, after, 'communication');
  }

  /** That of its launches or, in a trace that links none, the one of its rank that launches most. */
  #processFor(host: Host, launches: Spans): Process | undefined {
    const linked = launches.find((launch) => launch !== NONE);
    if (linked !== undefined) this.#linked ??= host.processOf(linked).key;
    return host.processes
      .filter(({ key, rank }) => (this.#linked ? key === this.#linked : rank === this.gpu.rank))
      .sort((a, b) => b.launchesAndWaits.length - a.launchesAndWaits.length)[0];
  }

  /** A stretch that starts in the window is kept whole, as far as the context goes. */
  #sweep(scene: Scene, { work, launches, main, throttles, extent }: Sweep): void {
    const { window, columns, host, labels, visit } = scene;
    const compute = labels.idOf('compute', this.#owner);
    let next = 0;
    const busy = byType(columns, work)
      .map((spans) => new Layer(columns, spans))
      .filter(({ span }) => span.length > 0);
    const visitIdle: IdleVisitor = (tag, span, fromNs, toNs) =>
      visit(labels.idOf('idle', this.#owner, tag, span === NONE ? 0 : columns.name[span]), fromNs, toNs);
    const piece = new Pieces().start(busy, Math.max(extent.startNs, this.#reachedNs), extent.endNs);
    while (piece.next() && piece.fromNs < window.endNs) {
      const { span, fromNs, toNs: wholeToNs } = piece;
      const toNs = (this.#reachedNs = Math.min(wholeToNs, window.context.endNs));
      if (span === NONE) {
        while (next < work.length - 1 && columns.startNs[work[next]] < wholeToNs) next++;
        const launch = launches[next];
        const process = launch === NONE ? main : host.processOf(launch);
        const previousLaunch = next > 0 ? launches[next - 1] : NONE;
        this.#addGap({ startNs: fromNs, endNs: wholeToNs, next, launch, previousLaunch, process }, toNs, visitIdle);
        continue;
      }
      const type = typeOf(columns, span);
      this.steps.spend(type, fromNs, toNs);
      if (type !== 'compute') {
        visit(labels.idOf(type, this.#owner, columns.names[columns.note[span]], columns.name[span]), fromNs, toNs);
        continue;
      }
      visit(compute, fromNs, toNs);
      if (throttles.span.length > 0) this.#addCovered(scene, 'throttled', throttles, { startNs: fromNs, endNs: toNs });
    }
  }

  #addGap(whole: Gap, untilNs: number, visit: IdleVisitor): void {
    if (!whole.process?.pauses.span.length) return this.#charge(whole, untilNs, visit);
    const piece = new Pieces().start([whole.process.pauses], whole.startNs, whole.endNs);
    while (piece.next() && piece.fromNs < untilNs) {
      if (piece.span === NONE) {
        this.#charge({ ...whole, startNs: piece.fromNs, endNs: piece.toNs }, untilNs, visit);
      } else {
        this.#openCause = undefined;
        this.steps.spend('paused', piece.fromNs, Math.min(piece.toNs, untilNs));
      }
    }
  }

  #charge(gap: Gap, untilNs: number, visit: IdleVisitor): void {
    const cause = this.#openCause ?? this.#judge.causeOf(gap);
    this.#openCause = gap.endNs > untilNs ? cause : undefined;
    this.#judge.charge(gap, cause, Math.min(gap.endNs, untilNs), visit);
  }

  #addCovered(scene: Scene, type: Label['type'], layer: Layer, { startNs, endNs }: TimeRange, role?: string): void {
    const { columns, labels, visit } = scene;
    cut([layer], startNs, endNs, (span, fromNs, toNs) => {
      if (span !== NONE && columns.role(span) === role)
        visit(labels.idOf(type, this.#owner, role, columns.name[span]), fromNs, toNs);
    });
  }
}

interface Sweep {
  work: Spans;
  launches: Spans;
  main?: Process;
  throttles: Layer;
  extent: TimeRange;
}

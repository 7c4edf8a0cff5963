// How one GPU's time was spent.
import type { TimeRange } from '../model/timeline.ts';
import { NO_SPANS, onTracks, type Spans, type TraceColumns } from './columns.ts';
import type { Gpu } from './explanation.ts';
import type { FactBatch, Label, Labels } from './facts.ts';
import type { Host, Process } from './host.ts';
import { IdleJudge, type Gap, type IdleTag } from './idle.ts';
import { Layer, NONE, Pieces } from './layer.ts';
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
  facts: FactBatch;
}

const typeOf = (columns: TraceColumns, span: number): 'compute' | 'communication' | 'copy' =>
  columns.role(span) === 'communication' ? 'communication' : columns.kind(span) === 'copy' ? 'copy' : 'compute';

/** Where they overlap, the time is that of the first of these. */
function byType(columns: TraceColumns, work: Spans): Spans[] {
  const communication = columns.withRole(work, (role) => role === 'communication');
  const own = communication.length > 0 ? columns.withRole(work, (role) => role !== 'communication') : work;
  const copies = onTracks(columns, own, ({ kind }) => kind === 'copy');
  return [copies.length > 0 ? onTracks(columns, own, ({ kind }) => kind !== 'copy') : own, communication, copies];
}

export class GpuFacts {
  readonly steps = new StepTimes();
  readonly #owner: number;
  readonly #judge: IdleJudge;
  readonly #covered = new Pieces();
  /** The key of the process of its first launch. */
  #linked?: string;
  #reachedNs = -Infinity;
  /** That of a gap which goes on past `#reachedNs`. */
  #openCause?: IdleTag;

  constructor(
    readonly gpu: Gpu,
    owner: number,
    { columns, labels, facts }: Scene,
  ) {
    this.#owner = owner;
    this.#judge = new IdleJudge(columns, labels, facts, owner);
  }

  /** `work` is in time order. */
  add(scene: Scene, work: Spans, throttles: Layer): void {
    const { window, columns, host } = scene;
    const main = this.#processFor(host, work);
    this.steps.enter(columns, main?.steps ?? NO_SPANS);
    const extent = { startNs: columns.startNs[work[0]], endNs: this.#addQueued(scene, work) };
    this.steps.sweepFrom(this.#reachedNs);
    this.#judge.enter(work, window.context.startNs);
    const busy = byType(columns, work)
      .map((spans) => new Layer(columns, spans))
      .filter(({ isEmpty }) => !isEmpty);
    const pieces = new Pieces().start(busy, Math.max(extent.startNs, this.#reachedNs), extent.endNs);
    this.#sweep(scene, pieces, work, main, throttles);
    this.steps.leave();
    if (!main) return;
    const before = { startNs: window.startNs, endNs: Math.min(window.endNs, extent.startNs) };
    const after = { startNs: Math.max(window.startNs, extent.endNs), endNs: window.endNs };
    this.#addCovered(scene, 'outside', main.blockers, before, 'compile');
    this.#addCovered(scene, 'outside', main.blockers, after, 'communication');
  }

  /** That of its launches or, in a trace that links none, the one of its rank that launches most. */
  #processFor(host: Host, work: Spans): Process | undefined {
    const linked = this.#linked === undefined ? work.find((span) => host.launchOf(span) !== NONE) : undefined;
    if (linked !== undefined) this.#linked = host.processOf(host.launchOf(linked)).key;
    return host.processes
      .filter(({ key, rank }) => (this.#linked ? key === this.#linked : rank === this.gpu.rank))
      .sort((a, b) => b.launchesAndWaits.length - a.launchesAndWaits.length)[0];
  }

  /** It also tells the steps of their work. Gives the last end. */
  #addQueued({ window, columns, host, labels, facts }: Scene, work: Spans): number {
    const { startNs, endNs } = columns;
    const queued = labels.idOf('queued', this.#owner);
    let lastNs = -Infinity;
    for (let at = 0; at < work.length; at++) {
      const span = work[at];
      const launch = host.launchOf(span);
      const launchedNs = startNs[launch === NONE ? span : launch];
      const isInside = startNs[span] >= window.startNs && startNs[span] < window.endNs;
      if (isInside && launchedNs < startNs[span]) facts.add(queued, launchedNs, startNs[span]);
      this.steps.addWork(launchedNs, endNs[span]);
      if (endNs[span] > lastNs) lastNs = endNs[span];
    }
    return lastNs;
  }

  /** A stretch that starts in the window is kept whole, as far as the context goes. */
  #sweep(scene: Scene, piece: Pieces, work: Spans, main: Process | undefined, throttles: Layer): void {
    const { window, columns, host, labels, facts } = scene;
    const compute = labels.idOf('compute', this.#owner);
    const gap: Gap = { startNs: NaN, endNs: NaN, next: 0, launch: NONE, previousLaunch: NONE, process: main };
    while (piece.next() && piece.fromNs < window.endNs) {
      const { span, fromNs } = piece;
      const toNs = (this.#reachedNs = Math.min(piece.toNs, window.context.endNs));
      if (span === NONE) {
        gap.startNs = fromNs;
        gap.endNs = piece.toNs;
        while (gap.next < work.length - 1 && columns.startNs[work[gap.next]] < gap.endNs) gap.next++;
        gap.launch = host.launchOf(work[gap.next]);
        gap.previousLaunch = gap.next > 0 ? host.launchOf(work[gap.next - 1]) : NONE;
        gap.process = gap.launch === NONE ? main : host.processOf(gap.launch);
        if (gap.process === undefined || gap.process.pauses.isEmpty) this.#charge(gap);
        else this.#chargeUnpaused(gap, gap.process.pauses);
        continue;
      }
      const type = typeOf(columns, span);
      this.steps.spend(type, fromNs, toNs);
      if (type !== 'compute') {
        facts.add(labels.idOf(type, this.#owner, columns.names[columns.note[span]], columns.name[span]), fromNs, toNs);
        continue;
      }
      facts.add(compute, fromNs, toNs);
      if (!throttles.isEmpty) this.#addCovered(scene, 'throttled', throttles, { startNs: fromNs, endNs: toNs });
    }
  }

  #chargeUnpaused(whole: Gap, pauses: Layer): void {
    const piece = new Pieces().start([pauses], whole.startNs, whole.endNs);
    while (piece.next() && piece.fromNs < this.#reachedNs) {
      if (piece.span === NONE) {
        this.#charge({ ...whole, startNs: piece.fromNs, endNs: piece.toNs });
      } else {
        this.#openCause = undefined;
        this.steps.spend('paused', piece.fromNs, Math.min(piece.toNs, this.#reachedNs));
      }
    }
  }

  /** As far as the sweep has reached. */
  #charge(gap: Gap): void {
    const cause = this.#openCause ?? this.#judge.causeOf(gap);
    this.#openCause = gap.endNs > this.#reachedNs ? cause : undefined;
    this.#judge.charge(gap, cause, Math.min(gap.endNs, this.#reachedNs));
  }

  #addCovered(scene: Scene, type: Label['type'], layer: Layer, { startNs, endNs }: TimeRange, role = ''): void {
    const { columns, labels, facts } = scene;
    for (const piece = this.#covered.start([layer], startNs, endNs); piece.next();) {
      if (piece.span !== NONE && columns.role(piece.span) === role)
        facts.add(labels.idOf(type, this.#owner, role, columns.name[piece.span]), piece.fromNs, piece.toNs);
    }
  }
}

// From a trace's spans to its facts.
import { group as groupBy } from 'd3-array';
import { isWork } from '../model/sink.ts';
import type { TraceColumns } from './columns.ts';
import type { Gpu, Step } from './explanation.ts';
import { Labels, Totals, within, type Catalogue, type FactVisitor, type Label, type TraceFacts } from './facts.ts';
import { Host, type Process } from './host.ts';
import { IdleJudge } from './idle.ts';
import { Layer, NONE, cut } from './layer.ts';
import { StepTimes } from './steps.ts';

/** The tag of an operator that is not counted as a call. */
export const REPEAT = 'repeat';

class FactFinder {
  readonly #columns: TraceColumns;
  readonly #labels = new Labels();
  readonly #visit: FactVisitor;
  readonly #order: Uint32Array;
  readonly #host: Host;

  constructor(columns: TraceColumns, visitorFor: (labels: Label[]) => FactVisitor) {
    this.#columns = columns;
    this.#visit = visitorFor(this.#labels.all);
    this.#order = columns.inTimeOrder();
    this.#host = new Host(
      columns,
      this.#spans((span) => columns.kind(span) === 'host' && columns.role(span) !== undefined),
    );
  }

  find(): Catalogue {
    const columns = this.#columns;
    const { tracks, track, names } = columns;
    for (const span of this.#order) this.#addSpan(span);
    const gpuKeys = tracks.map(({ device, tile, rank }) => `${rank} ${tile} ${device}`);
    const throttles = this.#spans((span) => columns.kind(span) === 'throttle');
    const gpus: Gpu[] = [];
    const allWork = this.#spans((span) => isWork(columns.tracks[columns.track[span]]));
    const steps = [...groupBy(allWork, (span) => gpuKeys[track[span]]).values()].flatMap((work) => {
      const { kind, ...gpu } = tracks[track[work[0]]];
      const own = throttles.filter((span) => {
        const { device, tile } = tracks[track[span]];
        return device === gpu.device && (tile === null || gpu.tile === null || tile === gpu.tile);
      });
      return this.#addGpu(gpu, gpus.push(gpu) - 1, work, new Layer(columns, own));
    });
    return { names, tracks, gpus, labels: this.#labels.all, steps };
  }

  #spans(isWanted: (span: number) => boolean): number[] {
    return Array.from(this.#order.filter(isWanted));
  }

  #nameOf(span: number): number {
    return span === NONE ? 0 : this.#columns.name[span];
  }

  #addSpan(span: number): void {
    const [columns, host] = [this.#columns, this.#host];
    const launch = isWork(columns.tracks[columns.track[span]]) ? host.launchOf(span) : NONE;
    const operator = launch !== NONE ? host.operatorOf(launch) : columns.role(span) === 'operator' ? span : NONE;
    const label = this.#labels.idOf(
      'span',
      columns.track[span],
      host.repeats.has(span) ? REPEAT : columns.role(span),
      columns.name[span],
      this.#nameOf(operator),
      operator === NONE ? 0 : columns.note[operator],
      launch === NONE ? 0 : this.#nameOf(host.rangeOf(launch)),
    );
    this.#visit(label, columns.startNs[span], columns.endNs[span]);
  }

  /** That of its launches or, in a trace that links none, the one of its rank that launches most. */
  #processFor({ rank }: Gpu, launches: Int32Array): Process | undefined {
    const linked = launches.find((launch) => launch !== NONE);
    if (linked !== undefined) return this.#host.processOf(linked);
    return this.#host.processes
      .filter((process) => process.rank === rank)
      .sort((a, b) => b.launchesAndWaits.length - a.launchesAndWaits.length)[0];
  }

  #addGpu(gpu: Gpu, owner: number, work: number[], throttles: Layer): Step[] {
    const [columns, host, labels, visit] = [this.#columns, this.#host, this.#labels, this.#visit];
    const { startNs, endNs } = columns;
    const launches = Int32Array.from(work, (span) => host.launchOf(span));
    const main = this.#processFor(gpu, launches);
    const steps = new StepTimes(columns, main?.steps ?? []);
    const [queued, compute] = [labels.idOf('queued', owner), labels.idOf('compute', owner)];
    let lastNs = -Infinity;
    work.forEach((span, at) => {
      const launchedNs = startNs[launches[at] === NONE ? span : launches[at]];
      if (launchedNs < startNs[span]) visit(queued, launchedNs, startNs[span]);
      steps.addWork(launchedNs, endNs[span]);
      lastNs = Math.max(lastNs, endNs[span]);
    });
    steps.place(gpu);

    const typeOf = (span: number): 'compute' | 'communication' | 'copy' =>
      columns.role(span) === 'communication' ? 'communication' : columns.kind(span) === 'copy' ? 'copy' : 'compute';
    const layers = ['compute', 'communication', 'copy'].map(
      (type) =>
        new Layer(
          columns,
          work.filter((span) => typeOf(span) === type),
        ),
    );
    const judge = new IdleJudge(columns, work);
    let next = 0;
    cut(layers, startNs[work[0]], lastNs, (span, fromNs, toNs) => {
      if (span === NONE) {
        while (next < work.length - 1 && startNs[work[next]] < toNs) next++;
        const [launch, previousLaunch] = [launches[next], launches[next - 1]];
        const process = launch === NONE ? main : host.processOf(launch);
        return judge.charge(
          { startNs: fromNs, endNs: toNs, next, launch, previousLaunch, process },
          (tag, named, pieceFromNs, pieceToNs) =>
            visit(labels.idOf('idle', owner, tag, this.#nameOf(named)), pieceFromNs, pieceToNs),
        );
      }
      const type = typeOf(span);
      steps.addBusy(type === 'copy' ? 'copyOnlyNs' : `${type}Ns`, fromNs, toNs);
      if (type !== 'compute')
        return visit(labels.idOf(type, owner, columns.names[columns.note[span]], columns.name[span]), fromNs, toNs);
      visit(compute, fromNs, toNs);
      if (throttles.span.length > 0) this.#addCovered('throttled', owner, throttles, fromNs, toNs);
    });
    if (main) {
      this.#addCovered('outside', owner, main.blockers, -Infinity, startNs[work[0]], 'compile');
      this.#addCovered('outside', owner, main.blockers, lastNs, Infinity, 'communication');
    }
    return steps.steps;
  }

  #addCovered(type: Label['type'], owner: number, layer: Layer, fromNs: number, toNs: number, role?: string): void {
    cut([layer], fromNs, toNs, (span, pieceFromNs, pieceToNs) => {
      if (span === NONE || this.#columns.role(span) !== role) return;
      this.#visit(this.#labels.idOf(type, owner, role, this.#nameOf(span)), pieceFromNs, pieceToNs);
    });
  }
}

/** Facts of one kind come in time order. The visitor's labels grow as they are found. */
export function findFacts(columns: TraceColumns, visitorFor: (labels: Label[]) => FactVisitor): Catalogue {
  return new FactFinder(columns, visitorFor).find();
}

/** For spans whose facts are not stored: each question goes through them all. */
export function factsOf(columns: TraceColumns): TraceFacts {
  const scan: TraceFacts['scan'] = (range, visitorFor) =>
    findFacts(columns, (labels) => within(range, labels, visitorFor(labels)));
  return {
    scan,
    totals(range) {
      const totals = new Totals();
      return { catalogue: scan(range, () => totals.add), totals: totals.byLabel.values() };
    },
  };
}

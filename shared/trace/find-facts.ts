// From a trace's spans to its facts.
import { remember } from '../base/remember.ts';
import { isWork, type SpanKind } from '../model/sink.ts';
import { byTrackKey, gpuKeyOf, onTracks, type Spans, type TraceColumns } from './columns.ts';
import { FactBatch, Labels, within, type Catalogue, type TraceFacts } from './facts.ts';
import { GpuFacts, type Scene, type Window } from './gpu-facts.ts';
import { Host } from './host.ts';
import { Layer, NONE } from './layer.ts';
import { firstFrom } from './time-order.ts';
import { Totals, meterOf } from './totals.ts';

/** The tag of an operator that is not counted as a call. */
export const REPEAT = 'repeat';

const EVER = { startNs: -Infinity, endNs: Infinity };
export const ONLY_WINDOW: Window = { ...EVER, context: EVER };

/** Fills the columns for one window after another. */
export type Windows = () => Iterable<Window>;

function labelOf({ columns, host, labels }: Scene, span: number): number {
  const { name, note, track } = columns;
  const role = columns.role(span);
  const launch = host.launchOf(span);
  const operator = launch !== NONE ? host.operatorOf(launch) : role === 'operator' ? span : NONE;
  const range = launch === NONE ? NONE : host.rangeOf(launch);
  return labels.idOf(
    'span',
    track[span],
    host.isRepeat(span) ? REPEAT : role,
    // Steps have their own list, and a name for each.
    role === 'step' ? 0 : name[span],
    operator === NONE ? 0 : name[operator],
    operator === NONE ? 0 : note[operator],
    range === NONE ? 0 : name[range],
  );
}

function addSpans(scene: Scene, spans: Spans): void {
  const { window, columns, facts } = scene;
  const { startNs, endNs } = columns;
  const end = firstFrom(startNs, spans, window.endNs);
  for (let at = firstFrom(startNs, spans, window.startNs); at < end; at++)
    facts.add(labelOf(scene, spans[at]), startNs[spans[at]], endNs[spans[at]]);
}

function addWindow({ window, columns, labels, facts }: Omit<Scene, 'host'>, gpus: Map<string, GpuFacts>): void {
  const { tracks, track } = columns;
  columns.scratch.reset();
  const order = columns.inTimeOrder();
  const ofKind = (kind: SpanKind): Spans => onTracks(columns, order, (each) => each.kind === kind);
  const [throttles, allWork] = [ofKind('throttle'), onTracks(columns, order, isWork)];
  const host = new Host(columns, columns.withRole(ofKind('host'), Boolean), allWork);
  const scene = { window, columns, labels, facts, host };
  addSpans(scene, order);

  for (const [key, work] of byTrackKey(columns, allWork, gpuKeyOf)) {
    const { kind, ...gpu } = tracks[track[work[0]]];
    const own = throttles.filter((span) => {
      const { device, tile } = tracks[track[span]];
      return device === gpu.device && (tile === null || gpu.tile === null || tile === gpu.tile);
    });
    remember(gpus, key, () => new GpuFacts(gpu, gpus.size, scene)).add(scene, work, new Layer(columns, own));
  }
}

/** Facts of one kind come in time order. The lists that `takerFor` is given grow as they are found. */
function findFacts(columns: TraceColumns, windows: Windows, takerFor: Parameters<TraceFacts['scan']>[1]): Catalogue {
  const [labels, gpus] = [new Labels(), new Map<string, GpuFacts>()];
  const { names, tracks } = columns;
  const facts = new FactBatch(takerFor({ labels: labels.all, tracks }));
  for (const window of windows()) addWindow({ window, columns, labels, facts }, gpus);
  facts.flush();
  const found = [...gpus.values()];
  const steps = found.flatMap(({ gpu, steps }) => steps.list(gpu));
  return { names, tracks, gpus: found.map(({ gpu }) => gpu), labels: labels.all, steps };
}

/** For spans whose facts are not stored: each question goes through them all. */
export function factsOf(columns: TraceColumns, windows: Windows = () => [ONLY_WINDOW]): TraceFacts {
  const scan: TraceFacts['scan'] = (range, takerFor) =>
    findFacts(columns, windows, (known) => within(range, known.labels, takerFor(known)));
  return {
    scan,
    totals(range, joulesOf) {
      const totals = new Totals();
      const catalogue = scan(range, (known) => {
        const meter = meterOf(known, range, joulesOf);
        return (facts) => totals.add(facts, meter);
      });
      return { catalogue, totals: totals.list() };
    },
  };
}

// From a trace's spans to its facts.
import { remember } from '../base/remember.ts';
import { isWork, type SpanKind } from '../model/sink.ts';
import { byTrackKey, gpuKeyOf, onTracks, where, type Spans, type TraceColumns } from './columns.ts';
import { Labels, Totals, meterOf, within, type Catalogue, type FactVisitor, type TraceFacts } from './facts.ts';
import { GpuFacts, type Scene, type Window } from './gpu-facts.ts';
import { Host } from './host.ts';
import { Layer, NONE } from './layer.ts';

/** The tag of an operator that is not counted as a call. */
export const REPEAT = 'repeat';

const EVER = { startNs: -Infinity, endNs: Infinity };
export const ONLY_WINDOW: Window = { ...EVER, context: EVER };

/** Fills the columns for one window after another. */
export type Windows = () => Iterable<Window>;

function addSpan({ columns, host, labels, visit }: Scene, span: number): void {
  const { name, note, track } = columns;
  const role = columns.role(span);
  const launch = isWork(columns.tracks[track[span]]) ? host.launchOf(span) : NONE;
  const operator = launch !== NONE ? host.operatorOf(launch) : role === 'operator' ? span : NONE;
  const range = launch === NONE ? NONE : host.rangeOf(launch);
  const label = labels.idOf(
    'span',
    track[span],
    role === 'operator' && host.repeats.has(span) ? REPEAT : role,
    name[span],
    operator === NONE ? 0 : name[operator],
    operator === NONE ? 0 : note[operator],
    range === NONE ? 0 : name[range],
  );
  visit(label, columns.startNs[span], columns.endNs[span]);
}

function addSpans(scene: Scene, spans: Spans): void {
  const [{ window }, { startNs }] = [scene, scene.columns];
  for (let at = 0; at < spans.length; at++)
    if (startNs[spans[at]] >= window.startNs && startNs[spans[at]] < window.endNs) addSpan(scene, spans[at]);
}

function addWindow({ window, columns, labels, visit }: Omit<Scene, 'host'>, gpus: Map<string, GpuFacts>): void {
  const { tracks, track } = columns;
  const order = columns.inTimeOrder();
  const ofKind = (kind: SpanKind): Spans => onTracks(columns, order, (each) => each.kind === kind);
  const scene = { window, columns, labels, visit, host: new Host(columns, columns.withRole(ofKind('host'), Boolean)) };
  addSpans(scene, order);

  const [throttles, allWork] = [ofKind('throttle'), onTracks(columns, order, isWork)];
  for (const [key, work] of byTrackKey(columns, allWork, gpuKeyOf)) {
    const { kind, ...gpu } = tracks[track[work[0]]];
    const own = where(throttles, (span) => {
      const { device, tile } = tracks[track[span]];
      return device === gpu.device && (tile === null || gpu.tile === null || tile === gpu.tile);
    });
    remember(gpus, key, () => new GpuFacts(gpu, gpus.size)).add(scene, work, new Layer(columns, own));
  }
}

/** Facts of one kind come in time order. The lists that `visitorFor` is given grow as they are found. */
function findFacts(columns: TraceColumns, windows: Windows, visitorFor: Parameters<TraceFacts['scan']>[1]): Catalogue {
  const [labels, gpus] = [new Labels(), new Map<string, GpuFacts>()];
  const { names, tracks } = columns;
  const visit: FactVisitor = visitorFor({ labels: labels.all, tracks });
  for (const window of windows()) addWindow({ window, columns, labels, visit }, gpus);
  const found = [...gpus.values()];
  const steps = found.flatMap(({ gpu, steps }) => steps.list(gpu));
  return { names, tracks, gpus: found.map(({ gpu }) => gpu), labels: labels.all, steps };
}

/** For spans whose facts are not stored: each question goes through them all. */
export function factsOf(columns: TraceColumns, windows: Windows = () => [ONLY_WINDOW]): TraceFacts {
  const scan: TraceFacts['scan'] = (range, visitorFor) =>
    findFacts(columns, windows, (known) => within(range, known.labels, visitorFor(known)));
  return {
    scan,
    totals(range, joulesOf) {
      const totals = new Totals();
      const catalogue = scan(range, (known) => totals.adder(meterOf(known, range, joulesOf)));
      return { catalogue, totals: totals.list() };
    },
  };
}

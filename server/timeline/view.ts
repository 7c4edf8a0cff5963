import { tableId } from '../../shared/model/series.ts';
import { gridFor, type Grid, type TimeRange } from '../../shared/model/timeline.ts';
import type { ServerMessage, ViewRequest } from '../../shared/protocol/messages.ts';
import type { Snapshot } from './round.ts';

export type Send = (message: ServerMessage | Uint8Array) => void;

/** The part of a grid that a change touches, with the bucket before it, from which a filling node may have moved. */
function touched(grid: Grid, { startNs, endNs }: TimeRange): Grid | undefined {
  const first = Math.max(grid.first, Math.floor(startNs / 2 ** grid.level) - 1);
  const last = Math.min(grid.first + grid.length - 1, Math.floor(endNs / 2 ** grid.level));
  return first <= last ? { level: grid.level, first, length: last - first + 1 } : undefined;
}

/** One viewport of one viewer. It sends everything once, and from then on only what has changed. */
export class View {
  readonly #sentSeries = new Set<string>();
  #sent?: { revision: number; endNs: number };

  constructor(readonly request: ViewRequest) {}

  update(snapshot: Snapshot, send: Send): void {
    const { follow, pixels, startNs, endNs } = this.request;
    const { changes } = snapshot.source;
    const shiftNs = follow ? snapshot.index.endNs - endNs : 0;
    const range = { startNs: startNs + shiftNs, endNs: endNs + shiftNs };
    const { level } = gridFor(this.request, pixels);
    const first = Math.floor(range.startNs / 2 ** level);
    const grid = { level, first, length: Math.min(Math.floor(range.endNs / 2 ** level) - first + 1, pixels + 2) };
    // A recording that is still growing keeps no log of its changes, so it is sent afresh.
    const sent = changes || this.#sent?.endNs === snapshot.index.endNs ? this.#sent : undefined;

    for (const id of this.request.series) {
      const series = snapshot.series(id);
      if (!series) continue;
      const known = sent && this.#sentSeries.has(id);
      const part = known ? changes && touched(grid, changes.rowsChanged(tableId(series), sent.revision)) : grid;
      if (part) send(snapshot.frame(series, part));
      this.#sentSeries.add(id);
    }
    const changedNs = sent ? (changes?.annotationsChangedFrom(sent.revision) ?? Infinity) : -Infinity;
    if (changedNs <= range.endNs) this.#sendAnnotations(snapshot, range, 2 ** level, changedNs, send);
    this.#sent = { revision: changes?.revision ?? 0, endNs: snapshot.index.endNs };
  }

  #sendAnnotations({ source }: Snapshot, range: TimeRange, resolutionNs: number, changedNs: number, send: Send): void {
    const sinceNs = changedNs > range.startNs ? Math.floor(changedNs / resolutionNs) * resolutionNs : null;
    // The margin takes in the whole of any merged span that reaches past `sinceNs`.
    const startNs = sinceNs === null ? range.startNs : sinceNs - 2 * resolutionNs;
    const { spans, gaps } = source.annotations({ startNs, endNs: range.endNs + resolutionNs }, resolutionNs);
    const replaced = ({ endNs }: TimeRange): boolean => sinceNs === null || endNs >= sinceNs;
    send({
      type: 'annotations',
      view: this.request.id,
      sinceNs,
      spans: spans.filter(replaced),
      gaps: gaps.filter(replaced),
    });
  }
}

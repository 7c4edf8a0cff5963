import { importLimits } from '../../../shared/base/limits.ts';
import type { Span } from '../../../shared/model/sink.ts';
import { durationColumn, timingColumns, type Sheet, type SheetRow } from '../../../shared/recordings/sheet.ts';
import type { KernelSummary } from '../../../shared/recordings/summary.ts';
import { refuseAbove } from '../formats/limits.ts';
import { detached } from '../formats/text/text-file.ts';
import type { SpanTotal } from '../../storage/span-reader.ts';

export const isLaunch = ({ kind }: Pick<Span, 'kind'>): boolean => kind === 'kernel' || kind === 'copy';

/** Calls and time, by kernel name. */
export class KernelTotals {
  readonly #totals = new Map<string, { calls: number; totalNs: number; minNs: number; maxNs: number }>();

  add(name: string, totalNs: number, calls = 1, minNs = totalNs, maxNs = totalNs): void {
    if (!(totalNs >= 0 && calls > 0)) return;
    const sum = this.#totals.get(name);
    if (!sum) {
      this.#totals.set(detached(name), { calls, totalNs, minNs, maxNs });
      return refuseAbove(this.#totals.size, importLimits.names, 'kernel names');
    }
    sum.calls += calls;
    sum.totalNs += totalNs;
    sum.minNs = Math.min(sum.minNs, minNs);
    sum.maxNs = Math.max(sum.maxNs, maxNs);
  }

  callsOf(name: string): number {
    return this.#totals.get(name)?.calls ?? 0;
  }

  list(): KernelSummary[] {
    const known = (ns: number): number | null => (Number.isNaN(ns) ? null : ns);
    return [...this.#totals]
      .map(([name, { calls, totalNs, minNs, maxNs }]) => {
        return { name, calls, totalNs, meanNs: totalNs / calls, minNs: known(minNs), maxNs: known(maxNs) };
      })
      .sort((a, b) => b.totalNs - a.totalNs || (a.name < b.name ? -1 : 1));
  }
}

/** A file may tell of its launches in three ways: as spans, as rows of counters, and in a table of totals. */
export class LaunchCounts {
  readonly #spans = new KernelTotals();
  readonly #rows = new KernelTotals();
  readonly #timings = new KernelTotals();
  /** A launch that spreads over tiles has a row for each, and lasts as long as the longest. */
  readonly #onTiles = new Map<string, { kernel: string; ns: number }>();

  spans(total: SpanTotal): void {
    if (isLaunch(total)) this.#spans.add(total.name, total.totalNs, total.count, total.minNs, total.maxNs);
  }

  sheet(sheet: Sheet): (row: SheetRow) => void {
    if (sheet.kind === 'timing') {
      const [calls, total, min, max] = Object.values(timingColumns).map((wanted) =>
        sheet.columns.findIndex(({ name }) => name === wanted),
      );
      return ({ kernel, values }) =>
        this.#timings.add(kernel, values[total], values[calls], values[min] ?? NaN, values[max] ?? NaN);
    }
    const duration = durationColumn(sheet);
    if (duration < 0) return () => {};
    const names = new Map<string, string>();
    return ({ kernel, label, values }) => {
      if (label === '') return this.#rows.add(kernel, values[duration]);
      if (!names.has(kernel)) names.set(detached(kernel), detached(kernel));
      const key = `${sheet.device} ${label}`;
      const earlier = this.#onTiles.get(key);
      if (earlier && earlier.kernel !== kernel) this.#rows.add(earlier.kernel, earlier.ns);
      const ns = earlier?.kernel === kernel && earlier.ns > values[duration] ? earlier.ns : values[duration];
      this.#onTiles.set(key, { kernel: names.get(kernel)!, ns });
    };
  }

  /** From the rows of counters, unless the table of totals saw more of their launches. Spans come last. */
  finish(): KernelSummary[] {
    for (const { kernel, ns } of this.#onTiles.values()) this.#rows.add(kernel, ns);
    this.#onTiles.clear();
    const rows = this.#rows.list();
    if (rows.length > 0 && rows.every(({ name, calls }) => calls >= this.#timings.callsOf(name))) return rows;
    const timings = this.#timings.list();
    return timings.length > 0 ? timings : this.#spans.list();
  }
}

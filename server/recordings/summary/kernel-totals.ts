import { importLimits } from '../../../shared/base/limits.ts';
import { remember } from '../../../shared/base/remember.ts';
import { isWork } from '../../../shared/model/sink.ts';
import { durationColumn, timingColumns, type Sheet, type SheetRow } from '../../../shared/recordings/sheet.ts';
import type { ContentSummary, KernelSummary } from '../../../shared/recordings/summary.ts';
import { refuseAbove } from '../formats/limits.ts';
import { detached } from '../formats/text/text-file.ts';
import type { SpanTotal } from '../../storage/span-reader.ts';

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

  /** Takes the rows of a table of totals. */
  rowsOf({ columns }: Sheet, totalName: string = timingColumns.total): (row: SheetRow) => void {
    const [calls, total, min, max] = Object.values({ ...timingColumns, total: totalName }).map((wanted) =>
      columns.findIndex(({ name }) => name.toLowerCase() === wanted.toLowerCase()),
    );
    return ({ kernel, values }) =>
      this.add(kernel, values[total], values[calls], values[min] ?? NaN, values[max] ?? NaN);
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

/** Tables of totals. A kernel that spreads over tiles has a row for each, and counts as its longest. */
class TotalsByTile {
  readonly #tiles = new Map<number | null, KernelTotals>();

  of({ tile }: Sheet): KernelTotals {
    return remember(this.#tiles, tile, () => new KernelTotals());
  }

  merged(): KernelTotals {
    const longest = new Map<string, KernelSummary>();
    const parts = [...this.#tiles].flatMap(([tile, totals]) => (tile === null ? [] : totals.list()));
    for (const part of parts.sort((a, b) => a.totalNs - b.totalNs)) longest.set(part.name, part);
    const all = new KernelTotals();
    for (const { name, totalNs, calls, minNs, maxNs } of [
      ...(this.#tiles.get(null)?.list() ?? []),
      ...longest.values(),
    ])
      all.add(name, totalNs, calls, minNs ?? NaN, maxNs ?? NaN);
    return all;
  }
}

/** A file may tell of its launches in several ways: as spans, as rows of counters, and in tables of totals. */
export class LaunchCounts {
  readonly #spans = new KernelTotals();
  readonly #rows = new KernelTotals();
  readonly #timings = new TotalsByTile();
  readonly #submissions = new TotalsByTile();
  /** A launch that spreads over tiles has a row for each, and lasts as long as the longest. */
  readonly #onTiles = new Map<string, { kernel: string; ns: number }>();

  spans(total: SpanTotal): void {
    if (isWork(total)) this.#spans.add(total.name, total.totalNs, total.count, total.minNs, total.maxNs);
  }

  sheet(sheet: Sheet): (row: SheetRow) => void {
    if (sheet.kind === 'timing') return this.#timings.of(sheet).rowsOf(sheet);
    if (sheet.kind === 'submission') return this.#submissions.of(sheet).rowsOf(sheet, 'Execute');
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

  /** From the rows of counters, unless the table of totals saw more of their launches. Then come spans, then submissions. */
  finish(): Pick<ContentSummary, 'kernels' | 'deviceTiming'> {
    for (const { kernel, ns } of this.#onTiles.values()) this.#rows.add(kernel, ns);
    this.#onTiles.clear();
    const rows = this.#rows.list();
    const timings = this.#timings.merged();
    if (rows.length > 0 && rows.every(({ name, calls }) => calls >= timings.callsOf(name)))
      return { kernels: rows, deviceTiming: timings.list() };
    const lists = [timings, this.#spans, this.#submissions.merged()].map((totals) => totals.list());
    return { kernels: lists.find(({ length }) => length > 0) ?? [], deviceTiming: [] };
  }
}

import { seriesId, tableId, type Batch, type Table } from '../../../shared/model/series.ts';
import type { Gap, Span, SpanBatch } from '../../../shared/model/sink.ts';
import type { TimeRange } from '../../../shared/model/timeline.ts';
import { durationColumn, hasCounters, type Sheet, type SheetRow } from '../../../shared/recordings/sheet.ts';
import type { ContentSummary, Figures, SeriesSummary } from '../../../shared/recordings/summary.ts';
import { derivedTotals } from '../../../shared/recordings/derived-totals.ts';
import { memoryPeaks } from '../../../shared/recordings/memory.ts';
import { Tally } from '../../../shared/recordings/tally.ts';
import { analyseThreads } from '../../../shared/threads/summary.ts';
import type { ThreadTable } from '../../../shared/threads/table.ts';
import type { Contents } from '../formats/contents.ts';
import { remember } from '../../../shared/base/remember.ts';
import type { TotalsSink } from '../../storage/reader.ts';
import type { SpanTotal } from '../../storage/span-reader.ts';
import { QueriedPasses } from './counter-passes.ts';
import { KernelTotals, LaunchCounts } from './kernel-totals.ts';
import { ReportRows } from './report-tables.ts';
import { explainRange } from '../../../shared/trace/explain.ts';
import type { RangeExplanation } from '../../../shared/trace/explanation.ts';
import { ScratchTrace } from '../../storage/scratch-trace.ts';
import { ALL_TIME } from '../../storage/replay.ts';
import { inDoubt } from '../../../shared/trace/doubts.ts';
import { isOfQueries } from './explanation.ts';

/** Boils down what it is given as it comes, in flat memory. A trace's spans wait on disk until all have come. */
export class Summarizer implements Contents, TotalsSink {
  readonly #series = new Map<string, { described: Omit<SeriesSummary, keyof Figures>; tally: Tally }>();
  readonly #tables = new Map<string, Tally[]>();
  readonly #launches = new LaunchCounts();
  readonly #report = new ReportRows();
  readonly #passes = new QueriedPasses();
  readonly #throttles = new KernelTotals();
  readonly #spans: ContentSummary['spans'] = {};
  readonly #gaps: Gap<number>[] = [];
  readonly #trace = new ScratchTrace();
  #isQueried = false;
  #explanation?: RangeExplanation;
  #threads?: ThreadTable;
  #startNs = Infinity;
  #endNs = -Infinity;

  segment(): void {}

  declare(table: Table): void {
    this.#tables.set(tableId(table), this.#talliesOf(table));
  }

  append({ table, baseNs, endNs, durationNs, columns }: Batch): void {
    if (endNs.length === 0) return;
    this.#cover(Number(baseNs) + endNs[0] - durationNs[0], Number(baseNs) + endNs[endNs.length - 1]);
    this.#tables.get(table)?.forEach((tally, position) => {
      const values = columns[position];
      for (let row = 0; row < values.length; row++) tally.add(values[row], durationNs[row]);
    });
  }

  span(span: Span): void {
    this.#trace.span(span);
  }

  spans(batch: SpanBatch): void {
    this.#trace.spans(batch);
  }

  gap(gap: Gap): void {
    this.gaps([{ ...gap, startNs: Number(gap.startNs), endNs: Number(gap.endNs) }]);
  }

  rows(table: Table, { startNs, endNs }: TimeRange): Tally[] {
    this.#cover(startNs, endNs);
    return this.#talliesOf(table);
  }

  spanTotal(total: SpanTotal): void {
    this.#cover(total.startNs, total.endNs);
    this.#spans[total.kind] = (this.#spans[total.kind] ?? 0) + total.count;
    this.#launches.spans(total);
    if (total.kind === 'throttle') this.#throttles.add(total.name, total.totalNs, total.count);
  }

  /** For spans that came as totals. */
  explanation(explanation: RangeExplanation): void {
    this.#explanation = explanation;
  }

  gaps(gaps: Gap<number>[]): void {
    for (const gap of gaps) this.#gaps.push(gap);
  }

  sheet(sheet: Sheet): (row: SheetRow) => void {
    const countLaunch = this.#launches.sheet(sheet);
    const addToReport = this.#report.sheet(sheet);
    const addToPass = this.#passes.sheet(sheet);
    const tallies = hasCounters(sheet.kind) ? this.#talliesOf(sheet) : [];
    const duration = durationColumn(sheet);
    return (row) => {
      countLaunch(row);
      addToReport?.(row);
      addToPass?.(row);
      tallies.forEach((tally, position) => tally.add(row.values[position], row.values[duration] ?? 1));
    };
  }

  threads(table: ThreadTable): void {
    this.#threads = table;
  }

  /** A kernel run brings its own `report`, which has seen its launch and its repeats. */
  finish(
    report: Pick<ContentSummary, 'threads' | 'findings'> | undefined = this.#threads && analyseThreads(this.#threads),
  ): ContentSummary {
    const own = this.#trace.finish(
      (total) => this.spanTotal(total),
      (found) => explainRange(found, ALL_TIME),
    );
    const { kernels, findings, hostCalls, ...explanation } = this.#explanation ?? own;
    const tables = this.#report.finish();
    const launches = this.#launches.finish();
    const series = [...this.#series.values()].map(({ described, tally }) => ({ ...described, ...tally.figures() }));
    return {
      ...explanation,
      durationNs: this.#endNs >= this.#startNs ? this.#endNs - this.#startNs : null,
      series,
      derived: derivedTotals(series),
      memory: memoryPeaks(series),
      ...launches,
      kernels: launches.kernels.map((kernel) => this.#passes.addTo(kernel)),
      ...tables,
      hostCalls: tables.hostCalls.length > 0 ? tables.hostCalls : hostCalls,
      throttles: this.#throttles.list().map(({ name, calls, totalNs }) => ({ name, episodes: calls, totalNs })),
      spans: this.#spans,
      gaps: this.#gaps.sort((a, b) => a.startNs - b.startNs),
      threads: report?.threads ?? null,
      findings: report?.findings ?? (this.#isQueried ? inDoubt(findings, 'queries') : findings),
    };
  }

  #talliesOf(table: Table | Sheet): Tally[] {
    const { device, deviceName, tile, group, provenance } = table;
    this.#isQueried ||= isOfQueries(table);
    const location = { device, deviceName, tile, group, provenance };
    return table.columns.map(({ name, unit, aggregation, flags }) => {
      const described = { name, unit, ...location, aggregation, ...(flags && { flags }) };
      return remember(this.#series, seriesId(table, name), () => ({ described, tally: new Tally(aggregation) })).tally;
    });
  }

  #cover(startNs: number, endNs: number): void {
    this.#startNs = Math.min(this.#startNs, startNs);
    this.#endNs = Math.max(this.#endNs, endNs);
  }
}

import { TRACE_GROUP } from '../../../shared/api/tracing.ts';
import { tableId, type Table } from '../../../shared/model/series.ts';
import { spansTo, type Sink, type SpanType } from '../../../shared/model/sink.ts';
import { filterSpans } from '../../../shared/model/span-batch.ts';

export interface Selection {
  /** The counter tables to keep, each with its metrics. Without it, all are kept. */
  counters?: Map<string, string[]>;
  /** The one device whose telemetry and spans are kept. */
  device?: string;
}

/** Passes on the part of the live feed that a recording asked for. */
export function selecting(sink: Sink, { counters, device }: Selection): Sink {
  const kept = new Map<string, { table: Table; positions: number[] }>();
  const onDevice = (location: { device: string | null }): boolean =>
    !device || !location.device || location.device === device;
  // A host span's device is its process.
  const isKeptSpan = (span: SpanType): boolean => span.kind === 'host' || onDevice(span);
  const isKept = (table: Table, name: string): boolean =>
    counters && table.kind === 'counters' ? Boolean(counters.get(tableId(table))?.includes(name)) : onDevice(table);
  /** The feed also tells of tables that have long been silent, so each is declared only with its first rows. */
  const undeclared = new Set<string>();

  return {
    segment: (segment) => sink.segment(segment),
    declare(table) {
      const positions = table.columns.flatMap(({ name }, position) => (isKept(table, name) ? [position] : []));
      if (positions.length === 0) return void kept.delete(tableId(table));
      kept.set(tableId(table), { table: { ...table, columns: positions.map((at) => table.columns[at]) }, positions });
      undeclared.add(tableId(table));
    },
    append(batch) {
      const selected = kept.get(batch.table);
      if (!selected) return;
      if (undeclared.delete(batch.table)) sink.declare(selected.table);
      sink.append({ ...batch, columns: selected.positions.map((at) => batch.columns[at]) });
    },
    span: (span) => void (isKeptSpan(span) && sink.span(span)),
    spans: (batch) =>
      batch.types.every(isKeptSpan) ? spansTo(sink)(batch) : filterSpans(batch, isKeptSpan, spansTo(sink)),
    gap(gap) {
      const touches = ({ table }: { table: Table }): boolean =>
        (['device', 'tile', 'group', 'kind'] as const).every((key) => gap[key] === null || gap[key] === table[key]);
      if (gap.group === TRACE_GROUP || [...kept.values()].some(touches)) sink.gap(gap);
    },
  };
}

import { TRACE_GROUP } from '../../../shared/api/tracing.ts';
import { tableId } from '../../../shared/model/series.ts';
import { isEpisode, spansTo, type Sink } from '../../../shared/model/sink.ts';
import { MEMORY_OF } from '../../../shared/recordings/memory.ts';

/** The live feed carries every program that is traced on a server. This passes a trace on only while `isOwn`. */
export function withOwnTrace(sink: Sink, isOwn: () => boolean): Sink {
  const memoryTables = new Set<string>();
  return {
    segment: (segment) => sink.segment(segment),
    declare(table) {
      if (table.group.startsWith(MEMORY_OF)) memoryTables.add(tableId(table));
      sink.declare(table);
    },
    append: (batch) => void ((isOwn() || !memoryTables.has(batch.table)) && sink.append(batch)),
    span: (span) => void ((isOwn() || isEpisode(span)) && sink.span(span)),
    spans: (batch) => void (isOwn() && spansTo(sink)(batch)),
    gap: (gap) => void ((isOwn() || gap.group !== TRACE_GROUP) && sink.gap(gap)),
  };
}

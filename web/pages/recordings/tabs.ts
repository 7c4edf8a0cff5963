import type { RecordingDetails } from '../../../shared/recordings/recording.ts';
import { hasCounters } from '../../../shared/recordings/sheet.ts';

export type TabId =
  'explanation' | 'verdict' | 'tables' | 'threads' | 'timeline' | 'kernels' | 'assembly' | 'notes' | 'summary';

/** Counters of pipes, stalls or memory, without which a verdict has little to say. */
const TELLING = /stall|inst_executed|memory_byte|^gti/i;

/** The views that a recording has, the one that suits it best first. */
export function tabsOf({
  sheets,
  hasThreads,
  hasTrace,
  hasCode,
  durationNs,
  notes,
  state,
  trace,
  format,
}: RecordingDetails): { id: TabId; title: string; badge?: number }[] {
  const timed = durationNs !== null || state === 'recording';
  const tables = sheets.length > 0 && ({ id: 'tables', title: 'Tables' } as const);
  // Counters per launch have times too, but two launches make a poor line.
  const tablesLead = sheets.some(({ kind }) => hasCounters(kind));
  const verdict = { id: 'verdict', title: 'Verdict' } as const;
  const verdictLeads = sheets.some(
    ({ kind, columns }) => kind === 'per-kernel' && columns.some(({ name }) => TELLING.test(name)),
  );
  const maySample = durationNs !== null && (trace !== undefined || format?.id === 'unitrace');
  const tabs = [
    verdictLeads && verdict,
    hasThreads && ({ id: 'threads', title: 'Threads' } as const),
    tablesLead && tables,
    hasTrace && !hasThreads && state !== 'recording' && ({ id: 'explanation', title: 'Explanation' } as const),
    timed && ({ id: 'timeline', title: 'Timeline' } as const),
    timed && ({ id: 'kernels', title: 'Kernels' } as const),
    !verdictLeads && maySample && verdict,
    hasCode && ({ id: 'assembly', title: 'Assembly' } as const),
    !tablesLead && tables,
    timed && ({ id: 'notes', title: 'Notes', badge: notes.length || undefined } as const),
    { id: 'summary', title: 'Summary' } as const,
  ];
  return tabs.filter((tab) => tab !== false);
}

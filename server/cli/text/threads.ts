// What `run` and `summary` both say of a launch's threads.
import type { Finding } from '../../../shared/threads/finding.ts';
import type { ThreadSummary } from '../../../shared/threads/summary.ts';
import { formatCount, plural } from '../../../shared/base/units.ts';

/** `record` is what one record stands for. */
export function describeThreads({ count, invalid, spanCycles, cycles }: ThreadSummary, record: string): string {
  const each = `median ${formatCount(cycles.median)}, p99 ${formatCount(cycles.p99)}, max ${formatCount(cycles.max)}`;
  return `${plural(count, record)}, ${formatCount(invalid)} invalid, over ${formatCount(spanCycles)} cycles (each: ${each})`;
}

export function describeFindings(findings: Finding[]): string {
  const lines = findings.flatMap(({ kind, message, advice }) => [
    `${kind}: ${message}`,
    ...(advice ? [`  ${advice}`] : []),
  ]);
  return lines.join('\n') || 'No findings.';
}

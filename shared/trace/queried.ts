import type { ProgramFinding, ProgramFindingKind } from './explanation.ts';

const BETWEEN_KERNELS: ProgramFindingKind[] = ['host-bound', 'launch-bound', 'sync-bound', 'stalled-queue'];
const ADVICE =
  'Counter queries hold up each launch, so much of this may be the profiler’s own. Trace without them to judge it.';

/** For a trace whose kernels each ran inside a counter query. */
export function underQueries(findings: ProgramFinding[]): ProgramFinding[] {
  const isDistorted = ({ kind }: ProgramFinding): boolean => BETWEEN_KERNELS.includes(kind);
  return [
    ...findings.filter((finding) => !isDistorted(finding)),
    ...findings.filter(isDistorted).map((finding) => ({ ...finding, speedup: null, advice: ADVICE })),
  ];
}

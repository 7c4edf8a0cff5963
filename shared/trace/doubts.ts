import type { ProgramFinding, ProgramFindingKind } from './explanation.ts';

const OF_IDLE_TIME: ProgramFindingKind[] = ['host-bound', 'launch-bound', 'sync-bound', 'stalled-queue'];

/** Why a trace's idle time may not be the program's. */
export const doubts = {
  queries:
    'Counter queries hold up each launch, so much of this may be the profiler’s own. Trace without them to judge it.',
  partial:
    'The trace lacks some of the program’s launches, so the GPU may have been running those. Trace all to judge it.',
} as const;

/** Findings about idle time come last, promise no gain, and say why. */
export function inDoubt(findings: ProgramFinding[], doubt: keyof typeof doubts): ProgramFinding[] {
  const isDoubtful = ({ kind }: ProgramFinding): boolean => OF_IDLE_TIME.includes(kind);
  return [
    ...findings.filter((finding) => !isDoubtful(finding)),
    ...findings.filter(isDoubtful).map((finding) => ({ ...finding, speedup: null, advice: doubts[doubt] })),
  ];
}

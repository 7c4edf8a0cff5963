import { formatDuration } from '../../base/units.ts';
import type { ProbeEffect } from '../context.ts';
import type { Finding } from '../finding.ts';
import { percent } from './wording.ts';

/** Either way: a kernel that probes speed up is not the user's kernel either. */
export const TRUSTED_CHANGE = 0.1;

export function probeCost(probe: ProbeEffect | undefined): Finding | null {
  if (!probe || !(probe.plainNs > 0)) return null;
  const { plainNs, probedNs, noiseNs = 0, changes = [] } = probe;
  if (Math.abs(probedNs - plainNs) <= TRUSTED_CHANGE * plainNs + noiseNs) return null;
  const change = probedNs / plainNs - 1;
  return {
    kind: 'probe-cost',
    message: `The probes made the kernel take ${percent(Math.abs(change))} ${change > 0 ? 'more' : 'less'} time, so its thread timings may not be those of the plain kernel.`,
    groups: [],
    evidence: [
      { label: 'Plain', value: formatDuration(plainNs) },
      { label: 'Probed', value: formatDuration(probedNs) },
      ...changes.map((value) => ({ label: 'Code changed', value })),
    ],
    advice: 'Move regions out of inner loops, or give each thread more work.',
  };
}

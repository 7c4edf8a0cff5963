import { min } from 'd3-array';
import type { Bottleneck } from '../bottleneck.ts';
import type { EvidenceSource, KernelEvidence, KernelFinding } from '../evidence.ts';

/** A finding as a rule gives it. Its gain is a bound unless it says otherwise. */
export type Found = Omit<KernelFinding, 'groups' | 'speedupBasis'> & Partial<KernelFinding>;

export interface Rule {
  /** What it looks for, as listed after "Checked": `spills`. */
  what: string;
  /** What it takes, for when that is missing. */
  needs: string;
  /** Without this it is not even listed as unchecked: nobody could run the mix of an imported file. */
  source?: EvidenceSource;
  /** Its findings say where time goes and not why, so they give way to a cause that gains as much. */
  isSymptom?: boolean;
  /** Undefined if the evidence cannot tell, and empty if the kernel is sound. */
  find: (evidence: KernelEvidence, bottleneck: Bottleneck) => Found[] | undefined;
}

/** The gain from saving this share of the time. */
export const gainFromSaving = (share: number | undefined): number | null =>
  share !== undefined && share < 1 ? 1 / (1 - share) : null;

/** The tightest of several bounds, or null if none is known. */
export const tightest = (...bounds: (number | null)[]): number | null => min(bounds, (bound) => bound) ?? null;

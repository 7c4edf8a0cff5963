// From the trials to the findings' gains and fixes.
import { formatDuration } from '../../../shared/base/units.ts';
import type { Experiment } from '../../../shared/kernels/experiment.ts';
import type { Fix, KernelFinding } from '../../../shared/verdict/evidence.ts';
import { formatSpeedup } from '../../../shared/verdict/format.ts';
import { MIN_SPEEDUP } from '../../../shared/verdict/verdict.ts';
import { keepsOutputs, type Trial } from './trials.ts';

/** On a CPU these describe a modelled GPU, which its time says nothing of. */
const OF_GPUS_ONLY = ['uncoalesced', 'bank-conflicts', 'simd-lanes', 'spills'];

const isFaster = ({ gain }: Trial): boolean => !!gain?.isClear && gain.speedup >= MIN_SPEEDUP;

function outcomeOf(trial: Trial, whySkipped?: string): Pick<Experiment, 'outcome' | 'reason'> {
  const { variant, failure, gain, outputs, isTimed } = trial;
  if (failure) return { outcome: 'failed', reason: failure };
  if (variant.needsSameOutputs && outputs === 'different') return { outcome: 'failed', reason: 'its outputs differ' };
  if (!isTimed && outputs) return { outcome: 'checked' };
  if (!gain) return { outcome: 'skipped', reason: whySkipped };
  if (!gain.isClear) return { outcome: 'unclear', reason: 'the difference is within the noise' };
  if (variant.needsSameOutputs && !outputs && isFaster(trial))
    return { outcome: 'unclear', reason: 'its outputs were not compared' };
  return { outcome: 'measured' };
}

export function experimentOf(trial: Trial, whySkipped: string): Experiment {
  const { variant, kinds, gain, samplesNs, outputs } = trial;
  const times = gain && {
    speedup: gain.speedup,
    originalNs: gain.originalNs,
    variantNs: gain.variantNs,
    launches: samplesNs.length,
  };
  return { kinds, change: variant.change, ...outcomeOf(trial, whySkipped), ...times, outputs };
}

/** A small gain clears a suspect only if the variant was wholly rid of it. */
function isTelling(trial: Trial, onCpu: boolean): boolean {
  const { variant, facts } = trial;
  const isCure = !onCpu && !variant.isPartial && (variant.isCured?.(facts!) ?? true);
  return outcomeOf(trial).outcome === 'measured' && (isCure || isFaster(trial));
}

const fastestOf = (trials: Trial[]): Trial | undefined =>
  trials.toSorted((a, b) => (b.gain?.speedup ?? 0) - (a.gain?.speedup ?? 0)).at(0);

function fixOf(trials: Trial[], withTimes: boolean): Fix | undefined {
  const proven = trials.filter((trial) => keepsOutputs(trial) && !trial.isUnproven);
  const best = fastestOf(proven.filter((trial) => !trial.isTimed || isFaster(trial)));
  const times = withTimes && best?.gain && { beforeNs: best.gain.originalNs, afterNs: best.gain.variantNs };
  const rounding = best?.outputs === 'close' && { isRounded: true };
  return best && { title: best.variant.change, launch: best.variant.fix!, ...rounding, ...times };
}

function concluded(finding: KernelFinding, all: Trial[], onCpu: boolean): KernelFinding {
  const own = all.filter(({ kinds }) => kinds.includes(finding.kind));
  const isOfOthers = ({ variant }: Trial): boolean => variant.mainKinds?.includes(finding.kind) === false;
  const passesBound = own.some((trial) => isOfOthers(trial) && (trial.gain?.speedup ?? 0) > (finding.speedup ?? 1));
  const trials = passesBound ? own.filter((trial) => !isOfOthers(trial)) : own;
  const countsHere = !onCpu || !OF_GPUS_ONLY.includes(finding.kind);
  const fix = fixOf(trials, countsHere);
  const best = countsHere ? fastestOf(trials.filter((trial) => isTelling(trial, onCpu))) : undefined;
  if (!best) return { ...finding, fix };
  const { speedup, originalNs, variantNs } = best.gain!;
  const value = `${best.variant.change}: ${formatDuration(originalNs)} → ${formatDuration(variantNs)}`;
  const evidence = [...finding.evidence, { label: onCpu ? 'Experiment on this CPU' : 'Experiment', value }];
  return { ...finding, speedup, speedupBasis: 'measured', evidence, fix };
}

/** What no rule suspected, and another local size shows. */
function betterLocalSize(trials: Trial[], local: number[], onCpu: boolean): KernelFinding[] {
  const blank = { kind: 'occupancy', message: '', groups: [], evidence: [], speedup: null };
  const finding = concluded({ ...blank, speedupBasis: 'bound' }, trials, onCpu);
  const better = finding.fix?.launch.local?.join();
  if (!better || !finding.speedup) return [];
  const message = `Work-groups of ${local.join()} do not suit this device: with ${better}, the kernel is ${formatSpeedup(finding.speedup)} as fast.`;
  return [{ ...finding, message, advice: `Use the local size ${better}.` }];
}

export function withGains(
  findings: KernelFinding[],
  trials: Trial[],
  local: number[],
  onCpu: boolean,
): KernelFinding[] {
  const isKnown = findings.some(({ kind }) => kind === 'occupancy');
  return [
    ...findings.map((finding) => (finding.severity === 'error' ? finding : concluded(finding, trials, onCpu))),
    ...(isKnown ? [] : betterLocalSize(trials, local, onCpu)),
  ];
}

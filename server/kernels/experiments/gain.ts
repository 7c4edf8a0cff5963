// What a variant's times say against the original's, and when they say enough.
import { MIN_SPEEDUP } from '../../../shared/verdict/verdict.ts';
import { noiseNsOf, timingOf } from '../run/timing.ts';

export const LEAST_LAUNCHES = 3;
export const USUAL_LAUNCHES = 15;
/** The noise, as a share of the gain, at which more launches would change nothing that is shown. */
const PRECISE = 0.02;

export interface Gain {
  speedup: number;
  originalNs: number;
  variantNs: number;
  /** Whether the noise leaves no doubt that the variant is faster, or none that it gains too little to report. */
  isClear: boolean;
  isPrecise: boolean;
}

export function gainOf(originalSamples: number[], variantSamples: number[]): Gain {
  const [original, variant] = [originalSamples, variantSamples].map((samples) => timingOf(samples, 0));
  const [originalNs, variantNs] = [original.medianNs, variant.medianNs];
  const noiseNs = noiseNsOf(original, variant);
  const speedup = originalNs / variantNs;
  // With few launches the quartiles say little, so most of each side's times must lie apart too.
  const lieApart = variantSamples.filter((ns) => ns >= original.minNs).length <= variant.repeats / 3;
  // With more, it is weighed many times over, so twice the noise is asked for.
  const standsOut = variant.repeats > USUAL_LAUNCHES && originalNs - variantNs > 2 * noiseNs;
  const isFaster = standsOut || (lieApart && originalNs - variantNs > noiseNs);
  const isClear = speedup >= MIN_SPEEDUP ? isFaster : originalNs + noiseNs < MIN_SPEEDUP * variantNs;
  const isPrecise = isClear && (speedup < MIN_SPEEDUP || noiseNs < PRECISE * originalNs);
  return { speedup, originalNs, variantNs, isClear, isPrecise };
}

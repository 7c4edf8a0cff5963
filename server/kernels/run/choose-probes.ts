import { ZescopeError } from '../../../shared/base/errors.ts';
import type { OutputCheck, ProbeReport } from '../../../shared/kernels/result.ts';
import { kernelLimits } from '../../../shared/base/limits.ts';
import type { Missing } from '../../../shared/model/reading.ts';
import { product } from '../../../shared/base/numbers.ts';
import { formatCount } from '../../../shared/base/units.ts';
import { TRUSTED_CHANGE } from '../../../shared/threads/findings/probe-cost.ts';
import type { LoadedLaunch, Probed } from './loaded-launch.ts';
import { groupCount } from '../arguments/geometry.ts';
import type { ProbedSource } from './prepare.ts';
import { interleave, noiseNsOf, timingOf } from './timing.ts';
import { suits, type ProbeForm } from '../probes/forms.ts';
import { recordBufferBytes } from '../runner/record-layout.ts';
import { SHARES } from '../probes/shares.ts';
import { ROUNDS_OF_SHARES } from './collectors.ts';

/** A form that changes the time by no more than this, or than chance does, ends the search. */
const CHEAP_ENOUGH = 0.01;
/** If a build takes longer than this, another is worth its wait only where the probes' cost would be a finding. */
const SLOW_BUILD_MS = 2000;
/** A record for each work-group shows less, and so must be cheaper by this much. Shares must be so again. */
const GROUP_HANDICAP = 0.01;
/**
 * With fewer threads than `least`, their own records cost little. From `always` on, they would cost the kernel much of
 * its memory's bandwidth, and take many seconds to analyse.
 */
const THREADS_FOR_GROUPS = { least: 2 ** 16, always: 2 ** 20 };
/**
 * Shares take many launches and show no single one. So they are for where whole records cost more than `cost`, those
 * launches take at most `launchesMs`, and each leaves every core enough tickets to be aligned.
 */
const FOR_SHARES = { cost: 0.02, launchesMs: 1000, recordsPerCore: 8 };
/** A record takes this long in any form, and a launch varies by this much with when the runtime's workers wake. */
const ON_CPU = { recordNs: 100, wakingNs: 50_000 };
export const TRIAL_ROUNDS = 7;
const NARROWEST_SIMD = 8;
const MAX_RECORD_BYTES = 2 ** 29;

export interface Trial {
  form: ProbeForm;
  kernel: Probed;
  cost: number;
  /** The cost that chance could give. */
  noise: number;
  /** On a CPU, about the change that no form avoids. */
  floor: number;
  outputs: OutputCheck;
  buildMs: number;
  /** Of a launch, with the restoring of its buffers. */
  wallMs: number;
}

/** The runner ended under a probed kernel, though the plain one had run. */
export class ProbeCrash extends Error {
  constructor(
    readonly form: ProbeForm,
    cause: ZescopeError,
  ) {
    super(`The probe form "${form.name}" was given up. ${cause.message}`);
  }
}

export type Choice = { best: Trial; tried: ProbeReport['tried'] } | { missing: Missing };

function recordCount(
  { prepared: { main }, session }: LoadedLaunch,
  form: ProbeForm | undefined,
  simdWidth = NARROWEST_SIMD,
): number {
  const isPerGroup = session.hardware.dialect === 'cpu' || form?.perGroup;
  return groupCount(main) * (isPerGroup ? 1 : Math.ceil(product(main.local) / simdWidth));
}

/** Forms to try in order, if the trials so far leave a need for them. */
interface Stage {
  sources: ProbedSource[];
  isNeeded: (trials: Trial[]) => boolean;
}

const isWrong = ({ outputs }: Trial): number => Number(outputs.verdict === 'different');

const noneIsTrusted = (trials: Trial[]): boolean =>
  !trials.some((trial) => !isWrong(trial) && Math.abs(trial.cost) <= TRUSTED_CHANGE + trial.noise);

/** Only `inline` can follow `fenced`. It is then seldom cheaper, and a long kernel takes several times as long to build. */
function isCheapEnough({ form, cost, noise, floor, buildMs }: Trial): boolean {
  const isSlow = buildMs > SLOW_BUILD_MS;
  if (form.fenced) return isSlow || Math.abs(cost) <= TRUSTED_CHANGE + noise + floor;
  return Math.abs(cost) <= Math.max(isSlow ? TRUSTED_CHANGE : CHEAP_ENOUGH, noise);
}

/** Launches whose outputs vary may deal their work out differently, and cannot be put together. */
export function needsShares(trials: Trial[], groups: number, cores: number): boolean {
  const right = trials.filter((trial) => !isWrong(trial));
  return (
    groups >= SHARES * FOR_SHARES.recordsPerCore * cores &&
    right.some(({ form, wallMs }) => form.perGroup && ROUNDS_OF_SHARES * SHARES * wallMs <= FOR_SHARES.launchesMs) &&
    right.every(({ cost, noise, outputs }) => cost > Math.max(FOR_SHARES.cost, noise) && outputs.verdict !== 'unstable')
  );
}

function stagesFor(loaded: LoadedLaunch): Stage[] {
  const { probed, main, undefinedBehaviour } = loaded.prepared;
  const { simdWidth = NARROWEST_SIMD } = loaded.plain.facts;
  const stage = (isIn: (form: ProbeForm) => unknown, isNeeded = noneIsTrusted): Stage => ({
    sources: probed.filter(({ form }) => suits(form, main) && isIn(form)),
    isNeeded,
  });
  const ofThreads = stage(({ perGroup }) => !perGroup);
  const [threads, items] = [recordCount(loaded, undefined, simdWidth), product(main.local)];
  // A work-group's record would hide partly filled threads, and its barrier could be met by an early return.
  const mayGroup = items > simdWidth && items % simdWidth === 0 && !undefinedBehaviour;
  if (!mayGroup || threads < THREADS_FOR_GROUPS.least) return [ofThreads];
  const ofShares = stage(
    ({ inShares }) => inShares,
    (trials) => needsShares(trials, groupCount(main), loaded.session.hardware.cores),
  );
  return threads < THREADS_FOR_GROUPS.always
    ? [stage(({ inShares }) => !inShares), ofShares]
    : [stage(({ perGroup, inShares }) => perGroup && !inShares), ofShares, ofThreads];
}

function tooManyRecords(loaded: LoadedLaunch, form: ProbeForm): Missing | undefined {
  const records = recordCount(loaded, form, loaded.plain.facts.simdWidth);
  const most = Math.min(
    kernelLimits.threadRecords,
    Math.floor(MAX_RECORD_BYTES / (recordBufferBytes(1, loaded.prepared.regions.length) - recordBufferBytes(0, 0))),
  );
  if (records <= most) return undefined;
  const message = `The launch would write ${formatCount(records)} records, and the limit is ${formatCount(most)}.`;
  return { reason: 'not-sampled', message, fix: 'Use a smaller launch, or fewer regions.' };
}

export async function buildProbed(loaded: LoadedLaunch, { form, text }: ProbedSource): Promise<Probed> {
  const built = await loaded.build(text);
  return {
    ...built,
    recordBytes: recordBufferBytes(recordCount(loaded, form, built.facts.simdWidth), loaded.prepared.regions.length),
    share: form.inShares ? 0 : undefined,
  };
}

async function tryForm(loaded: LoadedLaunch, { form, text }: ProbedSource, rounds: number): Promise<Trial> {
  const startedMs = performance.now();
  const kernel = await buildProbed(loaded, { form, text });
  const firstNs = await loaded.time(kernel);
  // PoCL compiles again in the first launch.
  const buildMs = performance.now() - startedMs - firstNs / 1e6;
  const outputs = await loaded.checkLatest();
  const timedMs = performance.now();
  const samples = await interleave([() => loaded.time(), () => loaded.time(kernel)], rounds);
  const wallMs = (performance.now() - timedMs) / (2 * rounds);
  const [plain, probed] = samples.map((samplesNs) => timingOf(samplesNs, 0));
  const noise = noiseNsOf(plain, probed) / plain.medianNs;
  const records = groupCount(loaded.prepared.main) / loaded.session.hardware.cores;
  const floor = (ON_CPU.wakingNs + records * ON_CPU.recordNs) / plain.medianNs;
  return { form, kernel, outputs, cost: probed.medianNs / plain.medianNs - 1, noise, floor, buildMs, wallMs };
}

/** The plain kernel built and fitted, so what refuses a probed one is no fault of the user's. */
function refusalOf({ session }: LoadedLaunch, form: ProbeForm, error: unknown): Missing {
  if (!(error instanceof ZescopeError) || error.kind === 'cancelled') throw error;
  if (session.ended) throw new ProbeCrash(form, error);
  return { reason: 'failed', message: `The kernel did not take probes: ${error.message}` };
}

/** Tries forms until one is cheap, and picks the one that changes the kernel least. */
export async function chooseProbes(loaded: LoadedLaunch, repeats: number): Promise<Choice> {
  let missing: Missing =
    loaded.session.hardware.dialect === 'generic'
      ? { reason: 'unsupported', message: 'zescope knows no cycle counter on this device.' }
      : { reason: 'failed', message: 'The kernel ran in no form of the probes.' };
  const trials: Trial[] = [];
  const keepsWidth = ({ kernel }: Trial): number => Number(kernel.facts.simdWidth === loaded.plain.facts.simdWidth);
  const isGoodEnough = (trial: Trial): boolean => !isWrong(trial) && keepsWidth(trial) > 0 && isCheapEnough(trial);
  for (const { sources, isNeeded } of stagesFor(loaded)) {
    if (!isNeeded(trials)) continue;
    for (const source of sources) {
      const excess = tooManyRecords(loaded, source.form);
      const outcome =
        excess ??
        (await tryForm(loaded, source, Math.min(TRIAL_ROUNDS, Math.ceil(repeats / 2))).catch((error: unknown) =>
          refusalOf(loaded, source.form, error),
        ));
      if ('reason' in outcome) missing = outcome;
      else trials.push(outcome);
      if (trials.some(isGoodEnough)) break;
    }
  }
  const change = ({ cost, form }: Trial): number =>
    Math.abs(cost) + GROUP_HANDICAP * [form.perGroup, form.inShares].filter(Boolean).length;
  const [best] = trials.toSorted(
    (a, b) => isWrong(a) - isWrong(b) || keepsWidth(b) - keepsWidth(a) || change(a) - change(b),
  );
  return best ? { best, tried: trials.map(({ form, cost }) => ({ form: form.name, cost })) } : { missing };
}

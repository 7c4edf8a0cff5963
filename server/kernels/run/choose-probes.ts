import { ZescopeError } from '../../../shared/base/errors.ts';
import type { OutputCheck, ProbeReport } from '../../../shared/kernels/result.ts';
import { kernelLimits } from '../../../shared/base/limits.ts';
import type { Missing } from '../../../shared/model/reading.ts';
import { product } from '../../../shared/base/numbers.ts';
import { formatCount } from '../../../shared/base/units.ts';
import type { LoadedLaunch, Probed } from './loaded-launch.ts';
import { groupCount } from '../arguments/geometry.ts';
import type { ProbedSource } from './prepare.ts';
import { interleave, noiseNsOf, timingOf } from './timing.ts';
import { suits, type ProbeForm } from '../probes/forms.ts';
import { recordBufferBytes } from '../probes/layout.ts';

/** A form that changes the time by no more than this, or than chance does, ends the search. */
const CHEAP_ENOUGH = 0.01;
export const TRIAL_ROUNDS = 7;
const NARROWEST_SIMD = 8;
const MAX_RECORD_BYTES = 2 ** 29;

export interface Trial {
  form: ProbeForm;
  kernel: Probed;
  cost: number;
  /** The cost that chance could give. */
  noise: number;
  outputs: OutputCheck;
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

function recordCount({ prepared: { main }, session }: LoadedLaunch, simdWidth = NARROWEST_SIMD): number {
  return groupCount(main) * (session.hardware.dialect === 'cpu' ? 1 : Math.ceil(product(main.local) / simdWidth));
}

function tooManyRecords(loaded: LoadedLaunch): Missing | undefined {
  const records = recordCount(loaded, loaded.plain.facts.simdWidth);
  const most = Math.min(
    kernelLimits.threadRecords,
    Math.floor(MAX_RECORD_BYTES / (recordBufferBytes(1, loaded.prepared.regions.length) - recordBufferBytes(0, 0))),
  );
  if (records <= most) return undefined;
  const message = `The launch would write ${formatCount(records)} records, and the limit is ${formatCount(most)}.`;
  return { reason: 'not-sampled', message, fix: 'Use a smaller launch, or fewer regions.' };
}

export async function buildProbed(loaded: LoadedLaunch, text: string): Promise<Probed> {
  const built = await loaded.build(text);
  return {
    ...built,
    recordBytes: recordBufferBytes(recordCount(loaded, built.facts.simdWidth), loaded.prepared.regions.length),
  };
}

async function tryForm(loaded: LoadedLaunch, { form, text }: ProbedSource, rounds: number): Promise<Trial> {
  const kernel = await buildProbed(loaded, text);
  await loaded.time(kernel);
  const outputs = await loaded.checkLatest();
  const samples = await interleave([() => loaded.time(), () => loaded.time(kernel)], rounds);
  const [plain, probed] = samples.map((samplesNs) => timingOf(samplesNs, 0));
  const noise = noiseNsOf(plain, probed) / plain.medianNs;
  return { form, kernel, outputs, cost: probed.medianNs / plain.medianNs - 1, noise };
}

/** Tries forms until one is cheap, and picks the one that changes the kernel least. */
export async function chooseProbes(loaded: LoadedLaunch, repeats: number): Promise<Choice> {
  const excess = tooManyRecords(loaded);
  if (excess) return { missing: excess };
  let missing: Missing =
    loaded.session.hardware.dialect === 'generic'
      ? { reason: 'unsupported', message: 'zescope knows no cycle counter on this device.' }
      : { reason: 'failed', message: 'The kernel ran in no form of the probes.' };
  const trials: Trial[] = [];
  const isWrong = ({ outputs }: Trial): number => Number(outputs.verdict === 'different');
  const keepsWidth = ({ kernel }: Trial): number => Number(kernel.facts.simdWidth === loaded.plain.facts.simdWidth);
  for (const source of loaded.prepared.probed.filter(({ form }) => suits(form, loaded.prepared.main))) {
    try {
      const trial = await tryForm(loaded, source, Math.min(TRIAL_ROUNDS, Math.ceil(repeats / 2)));
      trials.push(trial);
      if (!isWrong(trial) && keepsWidth(trial) && Math.abs(trial.cost) <= Math.max(CHEAP_ENOUGH, trial.noise)) break;
    } catch (error) {
      // The plain kernel built and fitted, so what refuses this one is no fault of the user's.
      if (!(error instanceof ZescopeError) || error.kind === 'cancelled') throw error;
      if (loaded.session.ended) throw new ProbeCrash(source.form, error);
      missing = { reason: 'failed', message: `The kernel did not take probes: ${error.message}` };
    }
  }
  const [best] = trials.toSorted(
    (a, b) => isWrong(a) - isWrong(b) || keepsWidth(b) - keepsWidth(a) || Math.abs(a.cost) - Math.abs(b.cost),
  );
  return best ? { best, tried: trials.map(({ form, cost }) => ({ form: form.name, cost })) } : { missing };
}

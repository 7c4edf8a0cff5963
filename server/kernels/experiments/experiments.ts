// Measures what curing each finding would gain, by timing variants of the kernel on the user's own device.
import { ZescopeError } from '../../../shared/base/errors.ts';
import type { Experiment } from '../../../shared/kernels/experiment.ts';
import type { Launch } from '../../../shared/kernels/launch.ts';
import type { MixResult } from '../../../shared/kernels/mix/result.ts';
import type { RunResult } from '../../../shared/kernels/result.ts';
import { runsKernelsOnCpu } from '../../../shared/model/device.ts';
import type { KernelFinding, Unchecked } from '../../../shared/verdict/evidence.ts';
import type { LoadedLaunch } from '../run/loaded-launch.ts';
import { Unsuitable } from './code/syntax.ts';
import { experimentOf, withGains } from './conclusions.ts';
import { LEAST_LAUNCHES } from './gain.ts';
import { subjectOf } from './subject.ts';
import { AFTER_CRASH, OUT_OF_TIME, Trials, type Trial } from './trials.ts';
import { designs } from './variants/all.ts';
import type { Design, Subject } from './variants/variant.ts';

const WHAT = 'measured gains';
const MORE_TIME = 'a longer --experiment-time';

export interface ExperimentInput {
  loaded: LoadedLaunch;
  /** With its data. */
  launch: Launch;
  run: RunResult;
  mix?: MixResult;
  /** Every suspect, even one whose bound is too small to report. */
  findings: KernelFinding[];
  budgetMs: number;
}

export interface ExperimentOutcome {
  /** Those that were given, measured or as they were, and any that only an experiment shows. */
  findings: KernelFinding[];
  checked?: string[];
  unchecked?: Unchecked[];
  experiments?: Experiment[];
}

/** Why the findings of a launch cannot be tested at all, as what it would take. */
function obstacleTo({ loaded, findings, run, budgetMs }: ExperimentInput): string | undefined {
  if (loaded.prepared.spirv) return 'the kernel’s OpenCL C';
  if (loaded.session.ended || !(run.time.medianNs > 0)) return 'a device that runs the kernel';
  if ((LEAST_LAUNCHES * run.time.medianNs) / 1e6 > budgetMs) return MORE_TIME;
  // Its variants would inherit the fault.
  const strays = findings.some(({ kind }) => kind === 'out-of-bounds' || kind === 'barrier-divergence');
  return strays ? 'a kernel without its faults' : undefined;
}

async function writtenBuffers(subject: Subject): Promise<string[]> {
  const { buffers } = subject.prepared;
  const code = await subject.code().catch((error: unknown) => {
    if (!(error instanceof Unsuitable)) throw error;
  });
  const written = code?.accesses.filter(({ writes }) => writes).flatMap((access) => code.memoryOf(access));
  return buffers
    .filter(({ name, image }) => image || !written || written.some(({ argument }) => argument?.buffer === name))
    .map(({ name }) => name);
}

async function plan(design: Design, subject: Subject, onCpu: boolean): Promise<Trial[] | Experiment> {
  const kinds = design.kinds(subject);
  try {
    const isTimed = !(onCpu && design.isSureCure);
    return (await design.variants(subject)).map((variant) => ({ variant, kinds, isTimed, samplesNs: [] }));
  } catch (error) {
    const isRefused = error instanceof Unsuitable || (error instanceof ZescopeError && error.kind === 'input');
    if (!isRefused) throw error;
    return { kinds, change: design.change, outcome: 'skipped', reason: error.message.split('\n')[0] };
  }
}

export async function runExperiments(input: ExperimentInput): Promise<ExperimentOutcome> {
  const { loaded, launch, run, mix, findings, budgetMs } = input;
  const untilMs = performance.now() + budgetMs;
  const obstacle = obstacleTo(input);
  if (obstacle) return { findings, unchecked: [{ what: WHAT, needs: obstacle }] };

  const { session, prepared } = loaded;
  const { device, hardware } = session;
  const onCpu = runsKernelsOnCpu(device);
  const subject = subjectOf({ launch, prepared, hardware, facts: loaded.plain.facts, findings, mix }, session);
  // A simulated GPU's times are those of the host's cores.
  const suits = ({ isSureCure, keepsOutputs }: Design): boolean =>
    device.simulated ? !!isSureCure : !onCpu || !!keepsOutputs;
  const chosen = designs.filter((design) => suits(design) && design.kinds(subject).length > 0);
  const unchecked: Unchecked[] =
    onCpu && findings.length > 0 ? [{ what: `${WHAT} on a GPU`, needs: 'a real GPU' }] : [];
  if (chosen.length === 0) return { findings, unchecked, experiments: [] };

  const [written, ...plans] = await Promise.all([
    writtenBuffers(subject),
    ...chosen.map((design) => plan(design, subject, onCpu)),
  ]);
  const trials = plans.filter((one) => Array.isArray(one)).flat();
  const runner = new Trials(loaded, run, untilMs, written);
  session.report({ message: 'Building variants' });
  await runner.build(trials);
  session.report({ message: 'Timing variants' });
  // What is tried on the off chance must not use up the time of a finding's own variants.
  const built = trials.filter(({ facts }) => facts);
  const isSuspected = ({ kinds }: Trial): boolean => findings.some(({ kind }) => kinds.includes(kind));
  await runner.time(built.filter(isSuspected));
  await runner.time(built.filter((trial) => !isSuspected(trial)));

  const experiments = plans
    .flatMap((one) =>
      Array.isArray(one) ? one.map((trial) => experimentOf(trial, runner.isLost ? AFTER_CRASH : OUT_OF_TIME)) : one,
    )
    .map((one) => ({ ...one, bound: findings.find(({ kind }) => one.kinds.includes(kind))?.speedup ?? undefined }));
  if (experiments.some(({ reason }) => reason === OUT_OF_TIME))
    unchecked.push({ what: `some ${WHAT}`, needs: MORE_TIME });
  if (runner.isLost) unchecked.push({ what: `some ${WHAT}`, needs: 'variants that do not crash' });
  const checked = experiments.some(({ outcome }) => outcome === 'measured') ? ['variants of the kernel'] : [];
  return { findings: withGains(findings, trials, prepared.main.local, onCpu), checked, unchecked, experiments };
}

// The step of a run that times variants of its kernel, to turn the findings' bounds into measured gains.
import type { Launch } from '../../../shared/kernels/launch.ts';
import type { MixResult } from '../../../shared/kernels/mix/result.ts';
import type { RunResult } from '../../../shared/kernels/result.ts';
import type { KernelFinding, Unchecked } from '../../../shared/verdict/evidence.ts';
import type { App } from '../../app/app.ts';
import type { LoadedLaunch } from '../run/loaded-launch.ts';

export interface ExperimentInput {
  app: App;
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
}

export function experiment({ findings }: ExperimentInput): Promise<ExperimentOutcome> {
  return Promise.resolve({ findings });
}

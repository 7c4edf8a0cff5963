// From a measured run to its verdict.
import type { RunRequest } from '../../../shared/api/kernels.ts';
import type { RunResult } from '../../../shared/kernels/result.ts';
import { runSuspects, withVerdict, type Gathered } from '../../../shared/kernels/verdict/run-verdict.ts';
import type { App } from '../../app/app.ts';
import { runExperiments, type ExperimentInput, type ExperimentOutcome } from '../experiments/experiments.ts';
import { resourcesOf } from '../run/context.ts';
import type { LoadedLaunch } from '../run/loaded-launch.ts';
import { failedWith, type Gathering } from './gather.ts';

export const wantsVerdict = ({ config }: App, { verdict }: RunRequest): boolean =>
  verdict ?? config.env.ZESCOPE_VERDICT !== 'off';

function withResources({ prepared, session, plain }: LoadedLaunch, gathered: Gathered): Gathered {
  return { ...gathered, resources: resourcesOf(prepared.main, plain.facts, session.hardware) };
}

/** From what the run itself gave. `reason` follows "which". */
export function quickVerdict(run: RunResult, loaded: LoadedLaunch, reason: string): RunResult {
  const gathered = withResources(loaded, { lacking: { mix: reason, isa: reason } });
  return withVerdict(run, runSuspects(run, gathered));
}

async function tryExperiments(input: ExperimentInput, { experiments }: RunRequest): Promise<ExperimentOutcome> {
  const { findings, loaded } = input;
  const without = (reason: string): ExperimentOutcome => ({
    findings,
    unchecked: [{ what: 'measured gains', needs: `experiments, which ${reason}` }],
  });
  const { signal } = loaded.session.context;
  if (!experiments) return without('were turned off');
  if (signal.aborted) return without('were cancelled');
  if (loaded.session.ended) return without('could not run, as the runner had ended');
  return runExperiments(input).catch((error: unknown) =>
    without(signal.aborted ? 'were cancelled' : failedWith(error)),
  );
}

/** Never throws for a part that fails or is cancelled: the verdict then says what was not checked. */
export async function fullVerdict(
  run: RunResult,
  loaded: LoadedLaunch,
  gathering: Gathering,
  request: RunRequest,
): Promise<RunResult> {
  const gathered = withResources(loaded, await gathering.finish(run));
  const verdict = runSuspects(run, gathered);
  const { launch } = gathering;
  const budgetMs = request.experimentSeconds * 1000;
  const input = {
    loaded,
    launch,
    run: withVerdict(run, verdict),
    mix: gathered.mix,
    findings: verdict.findings,
    budgetMs,
  };
  const { findings, checked = [], unchecked = [], ...log } = await tryExperiments(input, request);
  return withVerdict(
    { ...run, ...log },
    {
      ...verdict,
      findings,
      checked: [...verdict.checked, ...checked],
      unchecked: [...verdict.unchecked, ...unchecked],
    },
  );
}

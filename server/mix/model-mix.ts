import os from 'node:os';
import path from 'node:path';
import type { MixRequest } from '../../shared/api/mix.ts';
import { ZescopeError } from '../../shared/errors.ts';
import type { KernelDevice } from '../../shared/kernels/device.ts';
import type { Signature } from '../../shared/kernels/signature.ts';
import type { MixFinding, MixResult } from '../../shared/mix/result.ts';
import { formatBytes } from '../../shared/units.ts';
import type { App } from '../app.ts';
import type { JobContext } from '../jobs/jobs.ts';
import { checkBuffersFit } from '../kernels/failures.ts';
import { bindLaunch, findKernel, type BoundLaunch, type Step } from '../kernels/plan/bind.ts';
import { compileProgram } from '../kernels/source/compile.ts';
import { Workspace } from '../kernels/workspace.ts';
import { ChildExitError } from '../process/child.ts';
import type { ModelSettings, Outcome } from './addon.ts';
import { assemble } from './assemble.ts';
import type { MixRunner } from './mix-runner.entry.ts';
import { refusalError } from './refusals.ts';
import { faultFindings } from './reports.ts';

const PREPARE_DEADLINE_MS = 300_000;
const ATOMICS = ['global_int32', 'local_int32', 'int64'].flatMap((kind) => [`${kind}_base`, `${kind}_extended`]);

const OCLGRIND: KernelDevice = {
  dialect: 'intel',
  extensions: ['fp64', 'byte_addressable_store', ...ATOMICS.map((kind) => `${kind}_atomics`)].map(
    (name) => `cl_khr_${name}`,
  ),
  maxGroupSize: 4096,
  maxLocalSizes: [4096, 4096, 4096],
  maxBufferBytes: 2 ** 32 - 1,
  memoryBytes: os.totalmem() / 2,
  localMemoryBytes: 2 ** 24,
  cores: 1,
};

function checkSizes({ buffers, main, setup }: BoundLaunch): void {
  checkBuffersFit(buffers, OCLGRIND);
  const args = [main, ...setup].flatMap((step) => step.args);
  if (args.some((argument) => 'localBytes' in argument && argument.localBytes > OCLGRIND.localMemoryBytes)) {
    throw new ZescopeError(
      'limit',
      `A __local argument passes the limit of ${formatBytes(OCLGRIND.localMemoryBytes)}.`,
    );
  }
}

function writableBuffers({ args }: Step, { parameters }: Signature): string[] {
  return args.flatMap((argument, at) => ('buffer' in argument && !parameters[at].readOnly ? argument.buffer : []));
}

function explainExit({ exit }: ChildExitError, kernel: string, timeoutSeconds: number): ZescopeError {
  if (!exit.timedOut) {
    return new ZescopeError(
      'environment',
      `Oclgrind ${exit.description} while it ran ${kernel}.\n${exit.output.slice(-500)}`.trim(),
    );
  }
  return new ZescopeError(
    'limit',
    `${kernel} did not finish on Oclgrind within the time limit of ${timeoutSeconds} s.`,
    {
      fix: 'If its loops do end, use a smaller size or a longer --timeout. Setup launches and single work-groups are never sampled.',
    },
  );
}

export function modelInstructionMix(app: App, request: MixRequest, { signal, report }: JobContext): Promise<MixResult> {
  const { launch, width, optimize, timeoutSeconds } = request;
  return Workspace.use(app, signal, async (workspace) => {
    let message = 'Compiling';
    report({ message });
    const onEvent = (fraction: number): void => report({ message, fraction });
    const runner = await workspace.start<MixRunner, number>('mix-runner', { label: 'Oclgrind', onEvent });
    const compiled = await compileProgram(workspace, launch, OCLGRIND);
    const bound = bindLaunch(launch, compiled.kernels, { macros: compiled.macros, device: OCLGRIND });
    checkSizes(bound);
    await runner.call('prepare', bound.buffers, { deadlineMs: PREPARE_DEADLINE_MS, signal });

    const common: Omit<ModelSettings, 'budget'> = {
      source: compiled.text,
      // The others tune code generation, and Oclgrind knows few of them.
      options: compiled.options.filter((option) => option.startsWith('-cl-std=')).join(' '),
      mainFile: path.normalize(launch.source),
      optimize,
      width,
      banks: request.banks ?? (width > 16 ? 32 : 16),
    };
    const faults: MixFinding[] = [];
    const execute = async (step: Step, budget: number): Promise<Outcome> => {
      report({ message: (message = `Running ${step.kernel} on Oclgrind`) });
      const watched = writableBuffers(step, findKernel(compiled.kernels, step.kernel));
      const answer = await runner
        .call(
          'execute',
          { settings: { ...common, budget }, step, watched },
          { deadlineMs: timeoutSeconds * 1000, signal },
        )
        .catch((error: unknown) => {
          throw error instanceof ChildExitError ? explainExit(error, step.kernel, timeoutSeconds) : error;
        });
      if ('refusal' in answer) throw refusalError(answer, step, launch.source);
      faults.push(...faultFindings(answer.reports, step));
      return answer;
    };
    for (const step of bound.setup) await execute(step, Infinity);
    return assemble(await execute(bound.main, request.budget * 1e6), bound.main, { ...common, width }, faults);
  });
}

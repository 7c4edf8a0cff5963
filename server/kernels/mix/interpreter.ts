import type { MixRequest } from '../../../shared/api/mix.ts';
import { ZescopeError } from '../../../shared/base/errors.ts';
import type { LaunchProblem } from '../../../shared/kernels/diagnostics.ts';
import type { MixFinding, SubGroupWidth } from '../../../shared/kernels/mix/result.ts';
import type { Signature } from '../../../shared/kernels/signature.ts';
import { clamp, sumOf } from '../../../shared/base/numbers.ts';
import type { JobContext } from '../../app/jobs.ts';
import { startProgram, type Requester } from '../process/confine.ts';
import { findKernel, type Step } from '../arguments/bind.ts';
import type { Workspace } from '../process/workspace.ts';
import { ChildExitError, type Child } from '../../system/process/child.ts';
import { checkAnswer, type Outcome } from './answers.ts';
import { isFilledLazily } from './lazy-buffer.ts';
import type { MixRunner, Preparation } from './mix-runner.entry.ts';

const SLOWEST_FILL_BYTES_PER_MS = 200_000;
const FILL_DEADLINE_MS = 300_000;
const OUTPUT_EXCERPT = 500;

function explainExit({ exit }: ChildExitError, kernel: string, timeoutSeconds: number): ZescopeError {
  if (!exit.timedOut) {
    const message = `The interpreter ${exit.description} while it ran ${kernel}.\n${exit.output.slice(-OUTPUT_EXCERPT)}`;
    return new ZescopeError('environment', message.trim());
  }
  return new ZescopeError(
    'environment',
    `${kernel} did not finish in the model within the time limit of ${timeoutSeconds} s.`,
    {
      fix: 'If its loops do end, use a smaller size or a longer --timeout. Setup launches and single work-groups are never sampled.',
    },
  );
}

function refusalError(kernel: string, cause: string, file: string, line: number): ZescopeError {
  const details: LaunchProblem = {
    diagnostics: line ? [{ severity: 'error', message: cause, file, line, column: 1, count: 1 }] : [],
  };
  return new ZescopeError('input', `${line ? `${file}:${line}: ` : ''}${kernel} cannot be modelled: ${cause}.`, {
    details,
  });
}

/** A runner, holding the buffers that a launch's steps share. */
export class Interpreter {
  /** Of every step so far. */
  readonly faults: MixFinding[] = [];
  readonly #request: MixRequest;
  readonly #kernels: Signature[];
  readonly #job: Requester & JobContext;
  #runner!: Child<MixRunner, number>;
  /** The time that filling large buffers may add to a step. */
  #fillMs = 0;
  #activity = 'Filling the buffers';

  constructor(request: MixRequest, kernels: Signature[], job: Requester & JobContext) {
    this.#request = request;
    this.#kernels = kernels;
    this.#job = job;
  }

  async start(workspace: Workspace, preparation: Preparation): Promise<void> {
    const { report, signal } = this.#job;
    const lazy = preparation.buffers.filter(isFilledLazily);
    this.#fillMs = sumOf(lazy, ({ count, type }) => count * type.size) / SLOWEST_FILL_BYTES_PER_MS;
    report({ message: this.#activity });
    const onEvent = (fraction: number): void =>
      report({ message: this.#activity, fraction: clamp(Number(fraction) || 0, 0, 1) });
    this.#runner = workspace.adopt(
      await startProgram<MixRunner, number>(this.#job, 'mix-runner', { label: 'The interpreter', onEvent }),
    );
    await this.#runner.call('prepare', preparation, { deadlineMs: FILL_DEADLINE_MS, signal });
  }

  /** The budget is in operations of single work-items. */
  async execute(step: Step, width: SubGroupWidth, budget: number): Promise<Outcome> {
    const { timeoutSeconds, launch } = this.#request;
    this.#activity = `Counting ${step.kernel}`;
    this.#job.report({ message: this.#activity });
    const { parameters } = findKernel(this.#kernels, step.kernel);
    const limits = { deadlineMs: timeoutSeconds * 1000 + Math.ceil(this.#fillMs), signal: this.#job.signal };
    const answer = await this.#runner
      .call('execute', { step, width, parameters, budget }, limits)
      .then(checkAnswer, (error: unknown) => {
        throw error instanceof ChildExitError ? explainExit(error, step.kernel, timeoutSeconds) : error;
      });
    if ('refusal' in answer) throw refusalError(step.kernel, answer.refusal, launch.source, answer.line);
    this.faults.push(...answer.faults);
    return answer;
  }
}

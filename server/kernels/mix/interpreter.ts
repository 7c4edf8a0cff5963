import path from 'node:path';
import type { MixRequest } from '../../../shared/api/mix.ts';
import { ZescopeError } from '../../../shared/base/errors.ts';
import { subGroupWidths, type MixFinding } from '../../../shared/kernels/mix/result.ts';
import { clamp } from '../../../shared/base/numbers.ts';
import type { JobContext } from '../../app/jobs.ts';
import { startProgram, type Requester } from '../process/confine.ts';
import { findKernel, type Step } from '../arguments/bind.ts';
import type { BufferPlan } from '../arguments/buffers.ts';
import type { Compiled } from '../source/compile.ts';
import type { Workspace } from '../process/workspace.ts';
import { ChildExitError, type Child } from '../../system/process/child.ts';
import type { ModelSettings } from './addon.ts';
import { checkAnswer, type Outcome, type Refusal } from './answers.ts';
import type { MixRunner } from './mix-runner.entry.ts';
import { refusalError } from './refusals.ts';
import { faultFindings } from './reports.ts';

const FILL_DEADLINE_MS = 300_000;
const OUTPUT_EXCERPT = 500;

function explainExit({ exit }: ChildExitError, kernel: string, timeoutSeconds: number): ZescopeError {
  if (!exit.timedOut) {
    const message = `Oclgrind ${exit.description} while it ran ${kernel}.\n${exit.output.slice(-OUTPUT_EXCERPT)}`;
    return new ZescopeError('environment', message.trim());
  }
  return new ZescopeError(
    'environment',
    `${kernel} did not finish on Oclgrind within the time limit of ${timeoutSeconds} s.`,
    {
      fix: 'If its loops do end, use a smaller size or a longer --timeout. Setup launches and single work-groups are never sampled.',
    },
  );
}

/** Oclgrind in a runner, holding the buffers that a launch's steps share. */
export class Interpreter {
  readonly settings: ModelSettings;
  /** Of every step so far. */
  readonly faults: MixFinding[] = [];
  readonly #request: MixRequest;
  readonly #compiled: Compiled;
  readonly #buffers: BufferPlan[];
  readonly #job: Requester & JobContext;
  #runner!: Child<MixRunner, number>;
  #activity = 'Filling the buffers';

  constructor(request: MixRequest, compiled: Compiled, buffers: BufferPlan[], job: Requester & JobContext) {
    this.#request = request;
    this.#compiled = compiled;
    this.#buffers = buffers;
    this.#job = job;
    const { requiredWidth } = findKernel(compiled.kernels, request.launch.kernel);
    const usualWidth = subGroupWidths.find((one) => one === requiredWidth) ?? 16;
    const { launch, optimize, width = usualWidth, banks = width > 16 ? 32 : 16 } = request;
    this.settings = { source: compiled.text, mainFile: path.normalize(launch.source), optimize, width, banks };
  }

  async start(workspace: Workspace): Promise<void> {
    const { report, signal } = this.#job;
    report({ message: this.#activity });
    const onEvent = (fraction: number): void =>
      report({ message: this.#activity, fraction: clamp(Number(fraction) || 0, 0, 1) });
    this.#runner = workspace.adopt(
      await startProgram<MixRunner, number>(this.#job, 'mix-runner', { label: 'Oclgrind', onEvent }),
    );
    await this.#runner.call('prepare', this.#buffers, { deadlineMs: FILL_DEADLINE_MS, signal });
  }

  /** The budget is in instructions of single work-items. */
  async execute(step: Step, budget: number): Promise<Outcome> {
    this.#activity = `Running ${step.kernel} on Oclgrind`;
    this.#job.report({ message: this.#activity });
    // Later versions pass even a built-in's pointers as generic, so 1.2 is used wherever it will do. Oclgrind has no 3.0.
    let answer = await this.#call(step, budget, '-cl-std=CL1.2');
    const mayBeLater = this.#compiled.options.some((option) => /^-cl-std=CL[23]/.test(option));
    if (mayBeLater && 'refusal' in answer && answer.refusal === 'build')
      answer = await this.#call(step, budget, '-cl-std=CL2.0');
    if ('refusal' in answer) throw refusalError(answer, step, this.#request.launch.source);

    const { reports, bufferAddresses } = answer;
    const buffers = this.#buffers.map(({ name, count, type }, at) => ({
      name,
      bytes: count * type.size,
      address: bufferAddresses[at],
    }));
    this.faults.push(...faultFindings(reports, { ...step, buffers }));
    return answer;
  }

  async #call(step: Step, budget: number, options: string): Promise<Outcome | Refusal> {
    const { timeoutSeconds } = this.#request;
    const { parameters } = findKernel(this.#compiled.kernels, step.kernel);
    const watched = step.args.flatMap((argument, at) =>
      'buffer' in argument && !parameters[at].readOnly ? argument.buffer : [],
    );
    const input = { settings: { ...this.settings, options, budget }, step, watched };
    try {
      const limits = { deadlineMs: timeoutSeconds * 1000, signal: this.#job.signal };
      return checkAnswer(await this.#runner.call('execute', input, limits), this.#buffers.length);
    } catch (error) {
      throw error instanceof ChildExitError ? explainExit(error, step.kernel, timeoutSeconds) : error;
    }
  }
}

import os from 'node:os';
import path from 'node:path';
import type { MixRequest } from '../../../shared/api/mix.ts';
import { ZescopeError } from '../../../shared/base/errors.ts';
import type { KernelDevice } from '../../../shared/kernels/device.ts';
import type { MixResult } from '../../../shared/kernels/mix/result.ts';
import { formatBytes } from '../../../shared/base/units.ts';
import type { JobContext } from '../../app/jobs.ts';
import { checkBuffersFit } from '../run/failures.ts';
import { bindLaunch, type BoundLaunch } from '../arguments/bind.ts';
import { compileProgram, type Compiled } from '../source/compile.ts';
import { buildError, isError } from '../source/diagnostics.ts';
import { readOptions } from '../source/options.ts';
import { outline, textFor } from '../source/outline.ts';
import { translateToRun } from '../source/translate.ts';
import type { Requester } from '../process/confine.ts';
import { Workspace } from '../process/workspace.ts';
import { assemble } from './assemble.ts';
import { Interpreter } from './interpreter.ts';
import { requiredWidth, targetOf, widthOf } from './target.ts';

const LIMITS: KernelDevice = {
  dialect: 'intel',
  extensions: [],
  maxGroupSize: 4096,
  maxLocalSizes: [4096, 4096, 4096],
  maxBufferBytes: 2 ** 32 - 1,
  memoryBytes: os.totalmem() / 2,
  localMemoryBytes: 2 ** 24,
  cores: 1,
};

function checkSizes({ buffers, main, setup }: BoundLaunch): void {
  checkBuffersFit(buffers, LIMITS);
  const args = [main, ...setup].flatMap((step) => step.args);
  if (args.some((argument) => 'localBytes' in argument && argument.localBytes > LIMITS.localMemoryBytes)) {
    throw new ZescopeError('limit', `A __local argument passes the limit of ${formatBytes(LIMITS.localMemoryBytes)}.`);
  }
}

async function irOf(
  workspace: Workspace,
  { launch, optimize }: MixRequest,
  { source: whole, target }: Compiled,
  { main, setup }: BoundLaunch,
): Promise<string> {
  const source = outline(
    textFor(
      whole,
      [main, ...setup].map(({ kernel }) => kernel),
    ),
  );
  const { ir, diagnostics } = await translateToRun(workspace, source, readOptions(launch), target!, optimize);
  if (!diagnostics.some(isError)) return ir;
  throw buildError(`${launch.source} cannot be modelled, as clang does not compile it.`, diagnostics);
}

export function modelMix(request: MixRequest, job: Requester & JobContext): Promise<MixResult> {
  const { launch, optimize, banks } = request;
  return Workspace.use(job, async (workspace) => {
    job.report({ message: `Compiling ${launch.source}` });
    const target = await targetOf(request, workspace, job);
    const compiled = await compileProgram(workspace, launch, target);
    const bound = bindLaunch(launch, compiled.kernels, { macros: compiled.macros, device: LIMITS });
    checkSizes(bound);
    const ir = await irOf(workspace, request, compiled, bound);
    const { width, note } = await widthOf(request.width, target, compiled, bound.main.kernel, workspace);

    const interpreter = new Interpreter(request, compiled.kernels, job);
    await interpreter.start(workspace, {
      ir,
      mainFile: path.normalize(launch.source),
      buffers: bound.buffers,
      optimize,
      banks,
    });
    for (const step of bound.setup)
      await interpreter.execute(step, requiredWidth(compiled, step.kernel) ?? width, Infinity);
    const outcome = await interpreter.execute(bound.main, width, request.instructionBudget * 1e6);
    const mix = assemble(outcome, bound.main, optimize, interpreter.faults);
    return { ...mix, notes: [...mix.notes, ...[compiled.target?.note, note].filter((one) => one !== undefined)] };
  });
}

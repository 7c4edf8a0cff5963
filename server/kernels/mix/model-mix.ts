import os from 'node:os';
import type { MixRequest } from '../../../shared/api/mix.ts';
import { ZescopeError } from '../../../shared/base/errors.ts';
import type { KernelDevice } from '../../../shared/kernels/device.ts';
import type { Launch } from '../../../shared/kernels/launch.ts';
import type { MixResult } from '../../../shared/kernels/mix/result.ts';
import { formatBytes } from '../../../shared/base/units.ts';
import { listed } from '../../../shared/base/words.ts';
import type { JobContext } from '../../app/jobs.ts';
import { checkBuffersFit } from '../run/failures.ts';
import { RECORDED_NAMES } from '../ocloc/recorded.ts';
import { bindLaunch, type BoundLaunch } from '../arguments/bind.ts';
import { compileProgram } from '../source/compile.ts';
import { readSourceFiles, testedNames } from '../source/conditionals.ts';
import { definesOf } from '../source/options.ts';
import type { Requester } from '../process/confine.ts';
import { Workspace } from '../process/workspace.ts';
import { assemble } from './assemble.ts';
import { Interpreter } from './interpreter.ts';
import { nameGenericPointers } from './refusals.ts';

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

function otherBranches(launch: Launch): string[] {
  const defines = definesOf(launch);
  const hidden = testedNames(readSourceFiles(launch.files), defines).filter(
    (name) =>
      name.startsWith('cl_') &&
      RECORDED_NAMES.includes(name) &&
      !OCLGRIND.extensions.includes(name) &&
      !Object.hasOwn(defines, name),
  );
  if (hidden.length === 0) return [];
  return [
    `The source tests for ${listed(hidden)}, which Intel GPUs may have and the model lacks. These counts are of the branches without.`,
  ];
}

export function modelMix(request: MixRequest, job: Requester & JobContext): Promise<MixResult> {
  const { launch } = request;
  return Workspace.use(job, async (workspace) => {
    job.report({ message: `Compiling ${launch.source}` });
    const compiled = await compileProgram(workspace, launch, OCLGRIND).catch(nameGenericPointers);
    const bound = bindLaunch(launch, compiled.kernels, { macros: compiled.macros, device: OCLGRIND });
    checkSizes(bound);

    const interpreter = new Interpreter(request, compiled, bound.buffers, job);
    await interpreter.start(workspace);
    for (const step of bound.setup) await interpreter.execute(step, Infinity);
    const outcome = await interpreter.execute(bound.main, request.instructionBudget * 1e6);
    const mix = assemble(outcome, bound.main, interpreter.settings, interpreter.faults);
    return { ...mix, notes: [...mix.notes, ...otherBranches(launch)] };
  });
}

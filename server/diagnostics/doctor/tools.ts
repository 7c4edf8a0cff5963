import { existsSync } from 'node:fs';
import type { Check } from '../../../shared/api/doctor.ts';
import { listed } from '../../../shared/base/words.ts';
import type { App } from '../../app/app.ts';
import { task, taskRunner } from '../../app/task-runner.ts';
import { findIntelTool, missingIntelTool, type IntelTool } from '../../system/intel-tools.ts';
import { clangPath, noClang } from '../../kernels/source/clang.ts';
import { findProgram } from '../../system/programs.ts';
import { sandbox } from '../../app/sandbox/sandbox.ts';
import { MODELS } from '../../devices/simulator/variables.ts';
import { installAdvice } from '../../system/advice.js';
import { findLibrary, openClDrivers } from '../../system/files.js';
import { SPIRV_TOOLS } from '../../system/packages.js';
import { poclsLlvm } from '../../system/system.js';
import { buildChecks, installAndBuild, isBuilt } from './native-parts.ts';

type Lack = Pick<Check, 'message' | 'fix'>;

function presence(capability: string, found: string | false | undefined, lack: () => Lack): Check {
  return found ? { capability, state: 'ok', message: found } : { capability, state: 'absent', ...lack() };
}

function intelToolCheck(capability: string, tool: IntelTool, env: NodeJS.ProcessEnv): Check {
  return presence(capability, findIntelTool(tool, env), () => missingIntelTool(tool));
}

function simulatorCheck(env: NodeJS.ProcessEnv): Check {
  const works = isBuilt('libze_simulator.so') && findLibrary('libze_loader.so.1', env) !== undefined;
  return presence('Simulated GPU', works && `\`--simulate\` takes ${listed([...MODELS], 'or', Infinity)}.`, () =>
    isBuilt('libze_simulator.so')
      ? { message: 'The Level Zero loader is missing.', fix: installAdvice('levelZeroLoader') }
      : {
          message: 'The simulated driver was not built.',
          fix: installAndBuild('levelZeroLoader', 'levelZeroHeaders', 'openClHeaders'),
        },
  );
}

const intelCpuRuntime = (env: NodeJS.ProcessEnv): string | undefined =>
  openClDrivers(env).libraries.find(
    (library) => library.includes('libintelocl.so') && (existsSync(library) || findLibrary(library, env)),
  );

/** The runtime is for x86-64 only. */
function intelCpuChecks(env: NodeJS.ProcessEnv): Check[] {
  const lack = (): Lack => ({
    message: 'Without it, kernels with sub-groups, half or matrix instructions need a real GPU.',
    fix: installAdvice('intelCpuRuntime'),
  });
  return process.arch === 'x64' ? [presence('Intel’s CPU runtime', intelCpuRuntime(env), lack)] : [];
}

function simulatedKernelsCheck(env: NodeJS.ProcessEnv): Check {
  const capability = 'Kernels on the simulated GPU';
  const llvm = poclsLlvm(env);
  if (!llvm && intelCpuRuntime(env)) return { capability, state: 'ok', message: 'They run on Intel’s CPU runtime.' };
  if (!llvm) {
    const fix = installAdvice('openClLoader', 'pocl');
    return { capability, state: 'absent', message: 'They run on PoCL, which was not found.', fix };
  }
  const tools = SPIRV_TOOLS.map((name) => findProgram(`${name}-${llvm}`, env) ?? findProgram(name, env));
  return presence(capability, tools.every(Boolean) && tools.join(', '), () => ({
    message: `They need ${listed(SPIRV_TOOLS)} of LLVM ${llvm}, which PoCL was built with.`,
    fix: installAdvice('spirvTools'),
  }));
}

async function sandboxCheck(app: App): Promise<Check> {
  const capability = 'Sandbox';
  const found = await app.get(sandbox);
  if (found.problem) {
    const effect =
      'A command runs kernels with all your rights, and a server takes them only with --allow-unsandboxed.';
    return { capability, state: 'absent', message: `${found.problem.message} ${effect}`, fix: found.problem.fix };
  }
  const message = `Kernels and compilers run under ${found.name}.`;
  if (!found.passedOver) return { capability, state: 'ok', message };
  return {
    capability,
    state: 'partial',
    message: `${message} They can tell which files exist, which bubblewrap would hide. ${found.passedOver.message}`,
    fix: found.passedOver.fix,
  };
}

/** It waits for the linker and the package manager, which can take seconds. */
export const installedTask = task('installed', (env: NodeJS.ProcessEnv): Check[] => [
  ...buildChecks(),
  presence('Kernel signatures', clangPath(env), () => noClang),
  intelToolCheck('Compiling for Intel GPUs', 'ocloc', env),
  intelToolCheck('Intel assembly', 'iga64', env),
  presence('Instruction mix', isBuilt('mix.node') && clangPath(env), () => ({
    message: 'It needs clang, and its interpreter to be built.',
    fix: installAndBuild('clang'),
  })),
  ...intelCpuChecks(env),
  simulatorCheck(env),
  simulatedKernelsCheck(env),
]);

/** The programs and libraries that are not about any one device. */
export async function toolChecks(app: App): Promise<Check[]> {
  const { env, mode } = app.config;
  const installed = mode === 'serve' ? app.get(taskRunner).run(installedTask, { ...env }) : installedTask.work(env, {});
  return [...(await installed), await sandboxCheck(app)];
}

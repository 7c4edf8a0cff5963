import { existsSync } from 'node:fs';
import type { Check } from '../../shared/api/doctor.ts';
import { listed } from '../../shared/words.ts';
import type { App } from '../app.ts';
import { findIntelTool, missingIntelTool, type IntelTool } from '../intel-tools.ts';
import { clangPath, noClang } from '../kernels/source/clang.ts';
import { nativePath } from '../paths.ts';
import { findProgram, hasLibrary } from '../programs.ts';
import { sandbox } from '../sandbox/sandbox.ts';

const REBUILD = 'then run `npm run build` in the zescope folder.';
const NATIVE_PARTS = [
  { capability: 'Support for Level Zero', file: 'metrics.node', headers: 'libze-dev' },
  { capability: 'Support for OpenCL', file: 'opencl.node', headers: 'opencl-c-headers' },
];

function presence(capability: string, found: string | false | undefined, message: string, fix: string): Check {
  return found ? { capability, state: 'ok', message: found } : { capability, state: 'absent', message, fix };
}

function intelToolCheck(capability: string, tool: IntelTool, env: NodeJS.ProcessEnv): Check {
  const { message, fix } = missingIntelTool(tool);
  return presence(capability, findIntelTool(tool, env), message, fix);
}

/** A part whose headers were missing was left out of the build, and only says later that it was not built. */
function buildChecks(): Check[] {
  const isBuilt = (file: string): boolean => existsSync(nativePath(file));
  const compiler = isBuilt('clock.node') ? [] : ['g++', 'make'];
  return NATIVE_PARTS.filter(({ file }) => !isBuilt(file)).map(({ capability, headers }) => ({
    capability,
    state: 'absent',
    message: 'Our part for it was not built.',
    fix: `Install ${listed([...compiler, headers])}, ${REBUILD}`,
  }));
}

async function sandboxCheck(app: App): Promise<Check> {
  const { problem } = await app.get(sandbox);
  if (!problem) return { capability: 'Sandbox', state: 'ok', message: 'Kernels and compilers run under bubblewrap.' };
  return {
    capability: 'Sandbox',
    state: 'absent',
    message: `Kernels run with all your rights. ${problem.message}`,
    fix: problem.fix,
  };
}

/** The programs and libraries that are not about any one device. */
export async function toolChecks(app: App): Promise<Check[]> {
  const { env } = app.config;
  const hasOclgrind = existsSync(nativePath('mix.node')) && findProgram('oclgrind', env);
  const hasSimulator = existsSync(nativePath('libze_simulator.so')) && (await hasLibrary('libze_loader.so.1', env));
  const translators = ['llvm-spirv-15', 'llvm-link-15'].map((name) => findProgram(name, env));
  return [
    ...buildChecks(),
    presence('Kernel signatures', app.get(clangPath), noClang.message, noClang.fix),
    intelToolCheck('Compiling for Intel GPUs', 'ocloc', env),
    intelToolCheck('Intel assembly', 'iga64', env),
    presence(
      'Instruction mix',
      hasOclgrind,
      'Oclgrind, or our plugin for it, is missing.',
      `Install oclgrind, liboclgrind-dev and llvm-14-dev, ${REBUILD}`,
    ),
    presence(
      'Simulated GPU',
      hasSimulator && '`--simulate` takes arc, max or igpu.',
      'The simulated driver or the loader is missing.',
      `Install libze1 and libze-dev, ${REBUILD}`,
    ),
    presence(
      'Kernels on the simulated GPU',
      translators.every(Boolean) && translators.join(', '),
      'llvm-spirv-15 or llvm-link-15 was not found.',
      'Install llvm-spirv-15 and llvm-15.',
    ),
    await sandboxCheck(app),
  ];
}

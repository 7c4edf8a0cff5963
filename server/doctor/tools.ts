import { existsSync } from 'node:fs';
import type { Check } from '../../shared/api/doctor.ts';
import type { App } from '../app.ts';
import { clangPath, noClang } from '../kernels/source/clang.ts';
import { nativePath } from '../paths.ts';
import { findProgram, hasLibrary } from '../programs.ts';
import { sandbox } from '../sandbox/sandbox.ts';

const REBUILD = 'then run `npm run build` in the zescope folder.';

function presence(capability: string, found: string | false | undefined, message: string, fix: string): Check {
  return found ? { capability, state: 'ok', message: found } : { capability, state: 'absent', message, fix };
}

function programCheck({ config: { env } }: App, capability: string, name: string, source: string): Check {
  return presence(capability, findProgram(name, env), `${name} was not found.`, `Install it (${source}).`);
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
    presence('Kernel signatures', app.get(clangPath), noClang.message, noClang.fix),
    programCheck(
      app,
      'Compiling for Intel GPUs',
      env.ZESCOPE_OCLOC ?? 'ocloc',
      'it comes with Intel’s compute runtime; on Debian 12, intel-opencl-icd',
    ),
    programCheck(app, 'Intel assembly', env.ZESCOPE_IGA ?? 'iga64', 'on Debian, libigc-tools'),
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

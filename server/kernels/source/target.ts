// What a device's compiler knows. An OpenCL driver says so itself. Level Zero does not, so ocloc is asked.
import type { KernelDevice } from '../../../shared/kernels/device.ts';
import { askMacros } from '../ocloc/macros.ts';
import { oclocPath, type Gpu } from '../ocloc/ocloc.ts';
import { RECORDED_VERSION, recordedNames } from '../ocloc/recorded.ts';
import { gpuOf } from '../ocloc/targets.ts';
import type { Workspace } from '../process/workspace.ts';
import { testedNames, type SourceFile } from './conditionals.ts';
import type { BuildOptions } from './options.ts';
import type { Outline } from './outline.ts';

export interface Target extends Pick<
  KernelDevice,
  'dialect' | 'extensions' | 'features' | 'deviceId' | 'ipVersion' | 'cpuRuntime'
> {
  /** Set if ocloc compiles for it. */
  gpu?: Gpu;
  /** What its compiler answered for some names: the expansion, or null for one that is not defined. */
  macros?: Record<string, string | null>;
  /** For the result, if the answers are not those of its own compiler. */
  note?: string;
  /** Set for a CPU and a simulated GPU, which get functions of ours for extensions that CPU runtimes lack. */
  runsOnCpu?: boolean;
  /** Those extensions. */
  emulated?: string[];
  /** Declares the functions that it has and clang lacks. */
  prelude?: (source: Outline, extensions: string[]) => string;
}

/** Ours, and the preprocessor's own, whose values change from place to place. */
const NOT_ASKED =
  /^(ZESCOPE|__has_|__is_|(defined|_Pragma|__(LINE|FILE|FILE_NAME|BASE_FILE|COUNTER|INCLUDE_LEVEL|DATE|TIME|TIMESTAMP|VA_ARGS|VA_OPT)__)$)/;

export function sortedNames(names: string[]): Required<Pick<Target, 'extensions' | 'features'>> {
  return {
    extensions: names.filter((name) => name.startsWith('cl_')),
    features: names.filter((name) => name.startsWith('__opencl_c_')),
  };
}

function withRecordedAnswers(target: Target): Target {
  const doubles = target.extensions.includes('cl_khr_fp64') ? ['__opencl_c_fp64'] : [];
  const names = recordedNames(target.ipVersion).filter((name) => doubles.length > 0 || !name.includes('fp64'));
  return {
    ...target,
    ...sortedNames([...new Set([...names, ...target.extensions, ...doubles])]),
    note:
      `ocloc was not found, so the extensions that the source saw are those recorded from ocloc ${RECORDED_VERSION}. ` +
      'Your driver’s may differ.',
  };
}

/** Completes an Intel target with its compiler's answers, for every name that these files can test. */
export async function askCompiler(
  workspace: Workspace,
  target: Target,
  files: SourceFile[],
  { defines, device: options }: BuildOptions,
): Promise<Target> {
  if (!target.gpu && target.deviceId === undefined) return target;
  if (!target.gpu && !oclocPath(workspace)) return withRecordedAnswers(target);
  let gpu = target.gpu ?? (await gpuOf(workspace, target));
  const names = testedNames(files, defines).filter((name) => !NOT_ASKED.test(name));
  let macros = await askMacros(workspace, gpu, options, names);
  // The driver may emulate doubles, or the GPU may be another than ocloc compiles for.
  if (target.extensions.includes('cl_khr_fp64') && macros.cl_khr_fp64 === null) {
    gpu = { ...gpu, added: ['cl_khr_fp64', '__opencl_c_fp64'] };
    macros = await askMacros(workspace, gpu, options, names);
  }
  const answers = Object.entries(macros);
  return {
    ...target,
    ...sortedNames(answers.flatMap(([name, value]) => (value === null ? [] : name))),
    gpu,
    macros: Object.fromEntries(answers.filter(([name]) => !Object.hasOwn(defines, name))),
    note: gpu.note,
  };
}

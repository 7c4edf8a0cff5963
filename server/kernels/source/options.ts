import type { Program } from '../../../shared/kernels/launch.ts';
import { fieldError } from '../problem.ts';

/** These change what the source means, so clang needs them too. */
const LANGUAGE_OPTION = /^-cl-(std=CL(1\.[012]|[23]\.0)|single-precision-constant|fast-relaxed-math|finite-math-only)$/;
const WARNING_OPTION = /^-(w|Werror)$/;
const DEVICE_OPTIONS = [
  /^-cl-(opt-disable|mad-enable|no-signed-zeros|unsafe-math-optimizations|denorms-are-zero|strict-aliasing)$/,
  /^-cl-(fp32-correctly-rounded-divide-sqrt|uniform-work-group-size|no-subgroup-ifp|kernel-arg-info)$/,
  /^-cl-nv-(maxrregcount=\d{1,3}|opt-level=\d|verbose)$/,
  /^-cl-intel-((128|256)-GRF-per-thread|greater-than-4GB-buffer-required|enable-auto-large-GRF-mode)$/,
  /^-ze-opt-(large-register-file|greater-than-4GB-buffer-required|disable)$/,
  /^-g$/,
];

export interface BuildOptions {
  /** For the device's compiler. */
  device: string[];
  clang: string[];
  /** -w and -Werror. They apply to the user's source, and not to the probes that are added to it. */
  warnings: string[];
  defines: Record<string, string>;
  include: string[];
}

const DEFINE = /^-D([A-Za-z_]\w*)(?:=(.*))?$/s;

/** A -D or -I is one word with its value. */
export function optionWords(options: string): string[] {
  return options.replace(/(?<!\S)-([DI])\s+/g, '-$1').match(/(?:[^\s"]|"[^"]*")+/g) ?? [];
}

/** Leaves -I aside, which depends on its folder. */
export function isAllowedOption(word: string): boolean {
  return [DEFINE, WARNING_OPTION, LANGUAGE_OPTION, ...DEVICE_OPTIONS].some((pattern) => pattern.test(word));
}

/** Its -D options and its `defines` together. */
export function definesOf({ options, defines }: Pick<Program, 'options' | 'defines'>): Record<string, string> {
  const given = optionWords(options).flatMap((word) => {
    const define = DEFINE.exec(word);
    return define ? [[define[1], define[2]?.replace(/^"(.*)"$/s, '$1') ?? '1']] : [];
  });
  const entries = [...given, ...Object.entries(defines)];
  return Object.fromEntries(entries.map(([name, value]) => [String(name), String(value)]));
}

/** Sorts a program's options by who needs them. Any that could name a file or load a plug-in is refused. */
export function readOptions(program: Pick<Program, 'options' | 'include' | 'defines'>): BuildOptions {
  const options: BuildOptions = {
    device: [],
    clang: ['-cl-std=CL1.2'],
    warnings: [],
    defines: definesOf(program),
    include: [...program.include],
  };
  for (const word of optionWords(program.options)) {
    if (DEFINE.test(word)) continue;
    if (/^-I[^/]/.test(word)) options.include.push(word.slice(2));
    else if (WARNING_OPTION.test(word)) options.warnings.push(word);
    else if (DEVICE_OPTIONS.some((pattern) => pattern.test(word))) options.device.push(word);
    else if (LANGUAGE_OPTION.test(word)) for (const list of [options.device, options.clang]) list.push(word);
    else {
      const fix = 'Allowed are -D, -I with a relative folder, -w, -Werror, -g and OpenCL’s -cl-… options.';
      throw fieldError('options', `The build option "${word}" is not allowed.`, fix);
    }
  }
  return options;
}

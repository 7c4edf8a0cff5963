// Has clang check a preprocessed source and describe its kernels. clang is not the device's compiler, and may know less.
import { randomUUID } from 'node:crypto';
import { ZescopeError } from '../../../shared/base/errors.ts';
import type { Diagnostic } from '../../../shared/kernels/diagnostics.ts';
import { emulatedFunctions } from './emulation/emulation.ts';
import { compileWithOcloc, type Gpu } from '../ocloc/ocloc.ts';
import type { Workspace } from '../process/workspace.ts';
import { clangPath, runClang } from './clang.ts';
import { isError, parseLog } from './diagnostics.ts';
import { unsupportedFeatures } from './features.ts';
import { withIntrinsics } from './intrinsics.ts';
import type { BuildOptions } from './options.ts';
import type { Outline } from './outline.ts';
import { extensionOptions } from './predefined.ts';
import type { Target } from './target.ts';
import { applyEdits, erase } from './tokens.ts';

interface Translation {
  ir: string;
  diagnostics: Diagnostic[];
}

/** Errors that say only that clang is not the device's own compiler. */
const VENDOR_CODE =
  /in asm|call to '(intel_)?sub_group_|(function|identifier|builtin) '(intel_sub_group_|__builtin_IB_|__nvvm_|__builtin_(ia32|amdgcn)_)/;
/** clang's quick table of built-in functions lacks these, and its full header is slow. */
const NEEDS_FULL_HEADER = /\b(intel_sub_group_|amd_|arm_)\w+\s*\(|sub_group/;
/** An attribute, which needs no header. */
const REQUIRED_WIDTH = /intel_reqd_sub_group_size/g;
const UNKNOWN_EXTENSION = /^OpenCL extension '(\w+)' unknown/;
const UNKNOWN_TO_OCLOC = /(?:declaration of function|undeclared identifier) '(intel_\w+)'/;

export const withoutRegionMarks = (text: string): string => text.replace(/^[^\S\n]*#pragma zescope .*/gm, '');

function withEmptyBodies({ text, tokens, functions }: Outline): string {
  const edits = functions.flatMap(({ body, last }) =>
    body === undefined || body + 1 === last ? [] : erase(text, tokens[body + 1], tokens[last - 1]),
  );
  return applyEdits(text, edits);
}

/** A failure with no error in its log is clang's own, and not the source's. */
export function diagnosticsOf(log: string, failed: boolean): Diagnostic[] {
  const diagnostics = parseLog(log);
  if (failed && !diagnostics.some(isError)) throw new ZescopeError('environment', `clang failed: ${log.slice(0, 500)}`);
  return diagnostics;
}

const TO_DESCRIBE = ['-O0', '-debug-info-kind=standalone', '-cl-kernel-arg-info'];

/** What goes before the source, and clang's options. */
export function settingsFor(
  source: Outline,
  options: BuildOptions,
  target?: Target,
): { start: string; clangOptions: string[] } {
  // Intel's compilers need no pragma for half.
  const hasHalf = !target || (['intel', 'cpu'].includes(target.dialect) && target.extensions.includes('cl_khr_fp16'));
  const prelude = target?.prelude?.(source, target.extensions);
  const needsFullHeader = prelude === undefined && NEEDS_FULL_HEADER.test(source.text.replace(REQUIRED_WIDTH, ''));
  // clang's table offers a function only if the macro of its extension is defined.
  const macros = prelude === undefined ? [] : target!.extensions.filter((name) => name.startsWith('cl_khr_subgroup_'));
  return {
    start:
      (hasHalf ? '#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n' : '') +
      (prelude ?? (target ? emulatedFunctions(source, target) : '')),
    clangOptions: [
      ...(needsFullHeader ? [] : ['-fdeclare-opencl-builtins']),
      ...macros.map((name) => `-D${name}`),
      ...options.clang,
      ...options.warnings,
      ...extensionOptions(target),
    ],
  };
}

function emitIr(workspace: Workspace, text: string, options: string[]): Promise<Translation> {
  return workspace.cached(clangPath(workspace.env), { text, options }, async () => {
    const file = await workspace.write(`${randomUUID()}.cl`, withIntrinsics(withoutRegionMarks(text), 'intel'));
    const { code, stdout, stderr } = await runClang(workspace, [
      ...['-emit-llvm', '-finclude-default-header'],
      ...options,
      ...['-Dasm=__asm__', '-o', '-', file],
    ]);
    const failed = code !== 0;
    return { ir: stdout, diagnostics: diagnosticsOf(stderr, failed), failed };
  });
}

async function askOcloc(
  workspace: Workspace,
  text: string,
  options: BuildOptions,
  gpu: Gpu,
): Promise<{ builds: boolean; diagnostics: Diagnostic[] }> {
  const { binary, log } = await compileWithOcloc(workspace, {
    text: withIntrinsics(withoutRegionMarks(text), 'intel'),
    options: [...options.device, ...options.warnings],
    gpu,
    format: 'spirv',
  });
  return { builds: binary !== undefined, diagnostics: readOclocLog(log, gpu) };
}

export function readOclocLog(log: string, { name }: Gpu): Diagnostic[] {
  return parseLog(log).map((diagnostic) => {
    const unknown = UNKNOWN_TO_OCLOC.exec(diagnostic.message)?.[1];
    const message = `ocloc has no '${unknown}' for ${name}: the name is misspelt, that GPU lacks it, or this ocloc is too old for it`;
    return unknown ? { ...diagnostic, message } : diagnostic;
  });
}

/** Where clang refuses a source, ocloc decides if it is the compiler. What the device lacks is blamed first. */
export async function translate(
  workspace: Workspace,
  source: Outline,
  options: BuildOptions,
  target?: Target,
): Promise<Translation> {
  const { start, clangOptions } = settingsFor(source, options, target);
  const signatures = (): Promise<Translation> =>
    emitIr(workspace, start + withEmptyBodies(source), [...TO_DESCRIBE, ...clangOptions, '-w']);

  const whole = await emitIr(workspace, start + source.text, [...TO_DESCRIBE, ...clangOptions]);
  const errors = whole.diagnostics.filter(isError);
  // clang does not know every extension that the device has.
  whole.diagnostics = whole.diagnostics.filter(
    ({ message }) => !target?.extensions.includes(UNKNOWN_EXTENSION.exec(message)?.[1] ?? '?'),
  );
  if (errors.length === 0) return whole;
  const verdict =
    target?.gpu && (await askOcloc(workspace, emulatedFunctions(source, target) + source.text, options, target.gpu));
  if (verdict?.builds) {
    const { ir, diagnostics } = await signatures();
    return { ir, diagnostics: [...diagnostics, ...verdict.diagnostics] };
  }
  const lacking = target ? unsupportedFeatures(source.tokens, target, errors) : [];
  if (lacking.length > 0) return { ir: '', diagnostics: lacking };
  if (verdict) return verdict.diagnostics.some(isError) ? { ir: '', diagnostics: verdict.diagnostics } : whole;
  return errors.every(({ message }) => VENDOR_CODE.test(message)) ? signatures() : whole;
}

/** IR to interpret: with lines, and either as written or optimized for size. */
export function translateToRun(
  workspace: Workspace,
  source: Outline,
  options: BuildOptions,
  target: Target,
  optimize: boolean,
): Promise<Translation> {
  const { start, clangOptions } = settingsFor(source, options, target);
  const level = [optimize ? '-Oz' : '-O0', '-debug-info-kind=line-tables-only', '-discard-value-names'];
  // In C99 an `inline` function may be left for another file to define, and here there is none.
  const noInline = ['inline', '__inline', '__inline__'].map((keyword) => `-D${keyword}=`);
  return emitIr(workspace, start + source.text, [...level, ...noInline, ...clangOptions, '-w']);
}

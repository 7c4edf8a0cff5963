// From the user's files to one preprocessed text and its kernels' signatures. Only clang is needed, and no device.
import { randomUUID } from 'node:crypto';
import { ZescopeError } from '../../../shared/errors.ts';
import type { Diagnostic, Inspection } from '../../../shared/kernels/diagnostics.ts';
import type { Launch, Program } from '../../../shared/kernels/launch.ts';
import type { Signature } from '../../../shared/kernels/signature.ts';
import { suggestTiming } from '../plan/timing.ts';
import type { Workspace } from '../workspace.ts';
import { cachedAnswer } from './clang-cache.ts';
import { runClang } from './clang.ts';
import { readSourceFiles } from './conditionals.ts';
import { atOwnColumn, buildError, isError, parseLog } from './diagnostics.ts';
import { unsupportedFeatures } from './features.ts';
import { withIntrinsics } from './intrinsics.ts';
import { readKernels, type KernelInterface } from './metadata.ts';
import { withoutIntrinsics } from './own-declarations.ts';
import { readOptions } from './options.ts';
import { codeOf, outline, type Outline } from './outline.ts';
import { extensionOptions, type Target } from './predefined.ts';
import { preprocess } from './preprocess.ts';
import { hiddenKernels, suggestFixes } from './suggestions.ts';
import { applyEdits, erase } from './tokens.ts';

export interface Compiled extends Inspection {
  /** Self-contained, with the intrinsics that it uses declared but not defined. */
  text: string;
  /** The same without those declarations, and with the marks of its regions. */
  source: Outline;
  /** For the device's compiler. */
  options: string[];
  macros: Record<string, string>;
}

interface Translation {
  ir: string;
  diagnostics: Diagnostic[];
  failed: boolean;
}

/** Errors that say only that clang is not the device's own compiler. */
const VENDOR_CODE =
  /in asm|(function|identifier|builtin) '(intel_sub_group_|__builtin_IB_|__nvvm_|__builtin_(ia32|amdgcn)_)/;
/** clang's quick table of built-in functions lacks these, and its full header is slow. */
const NEEDS_FULL_HEADER = /\b(intel_sub_group_|amd_|arm_)\w+\s*\(|sub_group/;

export const withoutRegionMarks = (text: string): string =>
  text.replace(/^\s*?#pragma zescope .*/gm, (mark) => mark.replace(/.+/g, ''));

function withEmptyBodies({ text, tokens, functions }: Outline): string {
  const edits = functions.flatMap(({ body, last }) =>
    body === undefined || body + 1 === last ? [] : erase(text, tokens[body + 1], tokens[last - 1]),
  );
  return applyEdits(text, edits);
}

/** A failure with no error in its log is clang's own, and not the source's. */
function diagnosticsOf(log: string, failed: boolean): Diagnostic[] {
  const diagnostics = parseLog(log);
  if (failed && !diagnostics.some(isError)) throw new ZescopeError('environment', `clang failed: ${log.slice(0, 500)}`);
  return diagnostics;
}

function translate(workspace: Workspace, text: string, options: string[]): Promise<Translation> {
  return cachedAnswer(workspace.app, { text, options }, () => emitIr(workspace, text, options));
}

async function emitIr(workspace: Workspace, text: string, options: string[]): Promise<Translation> {
  const file = await workspace.write(`${randomUUID()}.cl`, withIntrinsics(withoutRegionMarks(text), 'intel'));
  const { code, stdout, stderr } = await runClang(workspace, [
    ...['-emit-llvm', '-O0', '-debug-info-kind=standalone', '-cl-kernel-arg-info', '-finclude-default-header'],
    ...(NEEDS_FULL_HEADER.test(text) ? [] : ['-fdeclare-opencl-builtins']),
    ...options,
    ...['-Dasm=__asm__', '-o', '-', file],
  ]);
  const failed = code !== 0;
  return { ir: stdout, diagnostics: diagnosticsOf(stderr, failed), failed };
}

/** Blames what the device lacks before clang's errors about it, and gets past code that only a vendor's compiler knows. */
async function translateFor(
  workspace: Workspace,
  source: Outline,
  { files }: Program,
  options: string[],
  target?: Target,
): Promise<Omit<Translation, 'failed'>> {
  let { ir, diagnostics } = await translate(workspace, source.text, options);
  const errors = diagnostics.filter(isError);
  const lacking = target && errors.length > 0 ? unsupportedFeatures(source.tokens, target) : [];
  if (lacking.length > 0) return { ir, diagnostics: lacking };
  if (errors.length > 0 && errors.every(({ message }) => VENDOR_CODE.test(message)))
    ({ ir, diagnostics } = await translate(workspace, withEmptyBodies(source), [...options, '-w']));
  return { ir, diagnostics: diagnostics.map((one) => atOwnColumn(one, source.text, source.tokens, files)) };
}

function describe(kernel: KernelInterface, source: Outline): Signature {
  const definition = source.functions.findLast(({ name, body }) => name === kernel.name && body !== undefined);
  const { file, line } = source.tokens[definition ? definition.parameters - 1 : 0];
  const code = codeOf(source, kernel.name).join('');
  const asked = [...code.matchAll(/get_(?:global_id|local_id|group_id)\(([012])u?\)/gi)].map(
    ([, axis]) => Number(axis) + 1,
  );
  const timesItself = code.includes('intel_get_cycle_counter(');
  const suggestedTiming = timesItself ? suggestTiming(kernel.parameters) : undefined;
  return { ...kernel, file, line, dimensions: Math.max(1, ...new Set(asked)), timesItself, suggestedTiming };
}

/** What the device lacks for one of a file's kernels must not stop the others. */
function withinMeans(source: Outline, wanted: string[], target?: Target): Outline {
  const { text, tokens, functions } = source;
  if (!target || unsupportedFeatures(tokens, target).length === 0) return source;
  const used = new Set(wanted.flatMap((kernel) => codeOf(source, kernel)));
  if (wanted.length === 0 || !wanted.every((kernel) => used.has(kernel))) return source;
  const unused = functions.filter(({ name }) => !used.has(name));
  const edits = unused.map(({ first, last }) => erase(text, tokens[first], tokens[last]));
  return outline(applyEdits(text, edits));
}

/** Errors in the source are part of the answer. With no target, every extension counts as present. */
export async function inspectProgram(
  workspace: Workspace,
  program: Program,
  target?: Target,
  wanted: string[] = [],
): Promise<Compiled> {
  const options = readOptions(program);
  const { text, macros, failed, log } = await preprocess(workspace, program, options, target);
  const whole = withoutIntrinsics(outline(text));
  const source = withinMeans(whole, wanted, target);
  const evidence = { files: readSourceFiles(program.files), tokens: whole.tokens, macros };
  const diagnostics = diagnosticsOf(log, failed);
  let kernels: Signature[] = [];
  if (!failed) {
    const clangOptions = [...options.clang, ...extensionOptions(target)];
    const result = await translateFor(workspace, source, program, clangOptions, target);
    diagnostics.push(...result.diagnostics);
    if (!diagnostics.some(isError)) kernels = readKernels(result.ir).map((kernel) => describe(kernel, source));
  }
  const visible = whole.functions.map(({ name }) => name);
  const suggestions = [...suggestFixes(diagnostics, evidence), ...(failed ? [] : hiddenKernels(visible, evidence))];
  const declared = withIntrinsics(withoutRegionMarks(source.text), 'intel');
  return { kernels, diagnostics, suggestions, text: declared, source, options: options.device, macros };
}

/** Throws unless the source builds and has the kernel that the program names, or any if it names none. */
export async function compileProgram(
  workspace: Workspace,
  program: Program & Partial<Pick<Launch, 'kernel' | 'setup'>>,
  target?: Target,
): Promise<Compiled> {
  const wanted = [program, ...(program.setup ?? [])].flatMap(({ kernel }) => kernel ?? []);
  const compiled = await inspectProgram(workspace, program, target, wanted);
  const { kernels, diagnostics, suggestions } = compiled;
  if (diagnostics.some(isError)) throw buildError(`${program.source} does not build.`, diagnostics, suggestions);
  if (kernels.length === 0) throw buildError(`There is no kernel in ${program.source}.`, diagnostics, suggestions);
  const hiding = suggestions.filter((one) => one.kind === 'hidden-kernel' && one.kernel === program.kernel);
  if (hiding.length > 0)
    throw buildError(`There is no kernel ${program.kernel} with these defines.`, diagnostics, hiding);
  return compiled;
}

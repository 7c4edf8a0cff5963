// From the user's files to one preprocessed text and its kernels' signatures. No device is opened.
import type { Inspection } from '../../../shared/kernels/diagnostics.ts';
import type { Launch, Program } from '../../../shared/kernels/launch.ts';
import type { Signature } from '../../../shared/kernels/signature.ts';
import { takingTurns } from '../../system/turns.ts';
import { withEmulated } from './emulation/emulation.ts';
import { withInternalBuiltins } from './emulation/internal-builtins.ts';
import { badInput } from '../problem.ts';
import type { Workspace } from '../process/workspace.ts';
import { readSourceFiles } from './conditionals.ts';
import { atOwnColumn, buildError, isError } from './diagnostics.ts';
import { unsupportedFeatures } from './features.ts';
import { withIntrinsics } from './intrinsics.ts';
import { readKernels, type KernelInterface } from './metadata.ts';
import { withoutIntrinsics } from './own-declarations.ts';
import { readOptions } from './options.ts';
import { codeOf, definitionsOf, outline, type Outline } from './outline.ts';
import { suggestTiming } from './own-timing.ts';
import { preprocess } from './preprocess.ts';
import { hiddenKernels, suggestFixes } from './suggestions.ts';
import { askCompiler, type Target } from './target.ts';
import { applyEdits, erase, tokenizeInTurns } from './tokens.ts';
import { diagnosticsOf, translate, withoutRegionMarks } from './translate.ts';

export interface Compiled extends Inspection {
  /** Self-contained, with the intrinsics that it uses declared but not defined. */
  text: string;
  /** The same without those declarations, and with the marks of its regions. */
  source: Outline;
  /** For the device's compiler. */
  options: string[];
  macros: Record<string, string>;
  /** With its compiler's answers. */
  target?: Target;
}

function describe(kernel: KernelInterface, source: Outline): Signature {
  const definition = definitionsOf(source, kernel.name).at(-1);
  const { file, line } = source.tokens[definition ? definition.parameters - 1 : 0];
  const code = codeOf(source, kernel.name).join('');
  const asked = [...code.matchAll(/get_(?:global_id|local_id|group_id)\(([012])u?\)/gi)].map(
    ([, axis]) => Number(axis) + 1,
  );
  const timesItself = code.includes('intel_get_cycle_counter(');
  const suggestedTiming = timesItself ? suggestTiming(kernel.parameters, codeOf(source, kernel.name)) : undefined;
  return { ...kernel, file, line, dimensions: Math.max(1, ...new Set(asked)), timesItself, suggestedTiming };
}

/** Without the functions that these kernels never reach. */
export function onlyFor(source: Outline, wanted: string[]): Outline {
  const { text, tokens, functions } = source;
  const used = new Set(wanted.flatMap((kernel) => codeOf(source, kernel)));
  if (wanted.length === 0 || !wanted.every((kernel) => used.has(kernel))) return source;
  const unused = functions.filter(({ name }) => !used.has(name));
  const edits = unused.map(({ first, last }) => erase(text, tokens[first], tokens[last]));
  return outline(applyEdits(text, edits));
}

/** What the device lacks for one of a file's kernels must not stop the others. */
function withinMeans(source: Outline, wanted: string[], target?: Target): Outline {
  return target && unsupportedFeatures(source.tokens, target).length > 0 ? onlyFor(source, wanted) : source;
}

/** Errors in the source are part of the answer. With no target, every extension counts as present. */
export async function inspectProgram(
  workspace: Workspace,
  program: Program,
  given?: Target,
  wanted: string[] = [],
): Promise<Compiled> {
  if (program.binary !== undefined) {
    throw badInput(
      `This needs OpenCL C, and ${program.source} is compiled.`,
      '`run` takes SPIR-V, and `isa` takes SPIR-V and zebins.',
    );
  }
  const giveWay = takingTurns();
  const options = readOptions(program);
  const files = readSourceFiles(program.files);
  const target = given && withEmulated(await askCompiler(workspace, given, files, options));
  const { text, macros, failed, log } = await preprocess(workspace, program, options, target);
  await giveWay();
  const outlined = outline(text, await tokenizeInTurns(text));
  await giveWay();
  const whole = withInternalBuiltins(withoutIntrinsics(outlined), wanted, target);
  await giveWay();
  const source = withinMeans(whole, wanted, target);
  const evidence = { files, tokens: whole.tokens, macros };
  const diagnostics = diagnosticsOf(log, failed);
  const kernels: Signature[] = [];
  await giveWay();
  if (!failed) {
    const result = await translate(workspace, source, options, target);
    diagnostics.push(...result.diagnostics.map((one) => atOwnColumn(one, source.text, source.tokens, program.files)));
    await giveWay();
    for (const kernel of diagnostics.some(isError) ? [] : readKernels(result.ir)) {
      kernels.push(describe(kernel, source));
      await giveWay();
    }
  }
  const visible = whole.functions.map(({ name }) => name);
  const suggestions = [...suggestFixes(diagnostics, evidence), ...(failed ? [] : hiddenKernels(visible, evidence))];
  const declared = withIntrinsics(withoutRegionMarks(source.text), 'intel');
  await giveWay();
  return { kernels, diagnostics, suggestions, text: declared, source, options: options.device, macros, target };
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

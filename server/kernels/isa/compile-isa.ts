import type { IsaRequest } from '../../../shared/api/mix.ts';
import { ZescopeError, messageOf } from '../../../shared/base/errors.ts';
import type { IsaKernel, IsaResult } from '../../../shared/kernels/isa/listing.ts';
import type { App } from '../../app/app.ts';
import type { JobContext } from '../../app/jobs.ts';
import { compileWithOcloc, type Compilation, type Gpu } from '../ocloc/ocloc.ts';
import { findKernel } from '../arguments/bind.ts';
import { compileProgram, type Compiled } from '../source/compile.ts';
import { buildError, isError } from '../source/diagnostics.ts';
import { intrinsicNotes } from '../source/intrinsics.ts';
import { isKernelKeyword, outline, reachedFrom, tokensOf } from '../source/outline.ts';
import { applyEdits, erase, instead } from '../source/tokens.ts';
import { readOclocLog } from '../source/translate.ts';
import type { Requester } from '../process/confine.ts';
import { Workspace } from '../process/workspace.ts';
import { binaryOf, type ProgramBinary } from '../binary.ts';
import { badInput } from '../problem.ts';
import { readOptions } from '../source/options.ts';
import { readSpirv } from '../spirv/module.ts';
import { analyseKernel } from './analyse.ts';
import { chooseTarget, gpuOfBinary } from './choose-target.ts';
import { disassemble } from './disassemble.ts';
import { privateArrays } from './private-arrays.ts';
import type { Zebin } from './zebin.ts';

const LOG_EXCERPT = 1000;

/** ocloc 22.43 writes no line table for a source with several kernels, so each is compiled alone. */
function withOneKernel(text: string, kernel: string): string {
  const source = outline(text);
  const reached = new Set(reachedFrom(source, kernel).map(({ name }) => name));
  const edits = source.functions.flatMap((declared) => {
    const { name, first, last, body } = declared;
    if (name === kernel) return [];
    if (!reached.has(name) && body !== undefined) return erase(text, source.tokens[first], source.tokens[last]);
    return tokensOf(source, declared)
      .filter(isKernelKeyword)
      .map((keyword) => instead(keyword, ''));
  });
  return applyEdits(text, edits);
}

async function build(
  workspace: Workspace,
  subject: string,
  request: Omit<Compilation, 'format'> & { gpu: Gpu },
): Promise<Buffer> {
  const { gpu, options } = request;
  const { binary, log } = await compileWithOcloc(workspace, {
    ...request,
    options: ['-g', ...options],
    format: 'zebin',
  });
  if (binary) return binary;
  const diagnostics = readOclocLog(log, gpu);
  const headline = `${subject} does not build for ${gpu.name}.`;
  if (diagnostics.some(isError)) throw buildError(headline, diagnostics);
  throw new ZescopeError('input', `${headline}\n${log.slice(0, LOG_EXCERPT)}`.trim());
}

/** `name` is given for a file of the user's. */
export async function openZebin(file: Buffer, name?: string): Promise<Zebin> {
  // Loaded only now, since its YAML parser would slow the start of every command.
  const { readZebin } = await import('./zebin.ts');
  try {
    return readZebin(file);
  } catch (error) {
    const message = `${name ?? 'ocloc’s output'} cannot be read: ${messageOf(error)}.`;
    throw new ZescopeError(name ? 'input' : 'environment', message, {
      fix: name && 'Make it with `ocloc compile --format zebin`, or give the SPIR-V.',
    });
  }
}

async function list(
  workspace: Workspace,
  file: Buffer,
  { kernels }: Zebin,
  { gpu, kernel, mainFile }: { gpu: Pick<Gpu, 'name' | 'ipVersion'>; kernel?: string; mainFile?: string },
): Promise<Pick<IsaResult, 'kernels' | 'notes'>> {
  if (kernels.length === 0) throw badInput('The file has no kernel.');
  const named = kernels.map((binary) => ({ name: binary.facts.name, binary }));
  const wanted = kernel ? [findKernel(named, kernel).binary] : kernels;
  const listings = await disassemble(workspace, file, wanted, gpu);
  const analysed = wanted.map((one, at) => analyseKernel(one, listings[at], { ipVersion: gpu.ipVersion, mainFile }));
  return { kernels: analysed.map((one) => one.kernel), notes: analysed.flatMap(({ notes }) => notes) };
}

/** The lanes of a hardware thread, as ocloc chooses them for one kernel of a source. */
export async function compiledWidth(
  workspace: Workspace,
  { text, options }: Compiled,
  kernel: string,
  gpu: Gpu,
): Promise<number> {
  const { kernels } = await openZebin(
    await build(workspace, kernel, { text: withOneKernel(text, kernel), options, gpu }),
  );
  return findKernel(
    kernels.map(({ facts }) => facts),
    kernel,
  ).simdWidth;
}

const withoutLines = (kernels: IsaKernel[]): string[] =>
  kernels.filter(({ lines }) => lines.length === 0).map(({ name }) => name);

type Listed = Omit<IsaResult, 'version' | 'source'>;

async function listSource(workspace: Workspace, request: IsaRequest, job: Requester & JobContext): Promise<Listed> {
  const target = await chooseTarget(job.app, workspace, request);
  const compiled = await compileProgram(workspace, { ...request, binary: undefined }, target);
  const gpu = compiled.target?.gpu ?? target.gpu;
  const wanted = request.kernel ? [findKernel(compiled.kernels, request.kernel)] : compiled.kernels;
  const kernels: IsaKernel[] = [];
  const notes = [...(gpu.note ? [gpu.note] : []), ...intrinsicNotes(compiled.source.text, target)];
  for (const { name } of wanted) {
    job.report({ message: `Compiling ${name} for ${gpu.name}`, fraction: kernels.length / wanted.length });
    const text = withOneKernel(compiled.text, name);
    const file = await build(workspace, name, { text, options: compiled.options, gpu });
    const listed = await list(workspace, file, await openZebin(file), { gpu, kernel: name, mainFile: request.source });
    const [kernel] = listed.kernels;
    kernels.push({ ...kernel, privateArrays: privateArrays(compiled.source, kernel, request.source) });
    notes.push(...listed.notes);
  }
  notes.push(
    ...withoutLines(kernels).map((name) => `ocloc wrote no line table for ${name}, so its instructions have no lines.`),
  );
  return { target: gpu.name, kernels, warnings: compiled.diagnostics, notes };
}

async function listBinary(
  workspace: Workspace,
  request: IsaRequest,
  { format, bytes }: ProgramBinary,
  app: App,
): Promise<Listed> {
  const { source, kernel } = request;
  let [file, gpu]: [Buffer, Gpu?] = [bytes];
  if (format === 'spirv') {
    readSpirv(bytes, source);
    ({ gpu } = await chooseTarget(app, workspace, request));
    file = await build(workspace, source, { text: bytes, options: readOptions(request).device, gpu });
  }
  const zebin = await openZebin(file, gpu ? undefined : source);
  gpu ??= await gpuOfBinary(workspace, request, zebin.ipVersion);
  const { kernels, notes } = await list(workspace, file, zebin, { gpu, kernel });
  if (gpu.note) notes.unshift(gpu.note);
  if (withoutLines(kernels).length > 0) {
    notes.push(
      `There are no source lines for ${withoutLines(kernels).join(', ')}. They need a file that was built with -g.`,
    );
  }
  return { target: gpu.name, kernels, warnings: [], notes };
}

export function compileIsa(request: IsaRequest, job: Requester & JobContext): Promise<IsaResult> {
  const binary = binaryOf(request);
  return Workspace.use(job, async (workspace) => ({
    version: 1,
    source: request.source,
    ...(await (binary ? listBinary(workspace, request, binary, job.app) : listSource(workspace, request, job))),
  }));
}

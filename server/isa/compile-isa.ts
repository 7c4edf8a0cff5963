import type { IsaRequest } from '../../shared/api/mix.ts';
import { ZescopeError } from '../../shared/errors.ts';
import type { IsaKernel, IsaResult } from '../../shared/isa/listing.ts';
import { staticMix } from '../../shared/isa/summary.ts';
import type { App } from '../app.ts';
import type { JobContext } from '../jobs/jobs.ts';
import { findKernel } from '../kernels/plan/bind.ts';
import { compileProgram, type Compiled } from '../kernels/source/compile.ts';
import { buildError, isError, parseLog } from '../kernels/source/diagnostics.ts';
import { isKernelKeyword, outline, reachedFrom, tokensOf } from '../kernels/source/outline.ts';
import { applyEdits, erase, instead } from '../kernels/source/tokens.ts';
import { Workspace } from '../kernels/workspace.ts';
import { readDisassembly } from './disassembly.ts';
import { findGpu, type Gpu } from './targets.ts';
import { runTool } from './tools.ts';
import type { KernelBinary } from './zebin.ts';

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

async function compileKernel(
  workspace: Workspace,
  compiled: Compiled,
  kernel: string,
  gpu: Gpu,
): Promise<KernelBinary> {
  await workspace.write('kernel.cl', withOneKernel(compiled.text, kernel));
  const options = ['-g', ...compiled.options].join(' ');
  const { code, stdout, stderr } = await runTool(workspace, 'ocloc', [
    ...['compile', '-file', 'kernel.cl', '-device', gpu.name, '--format', 'zebin', '-options', options],
    ...['-output', 'kernel.bin', '-output_no_suffix'],
  ]);
  const log = `${stdout}\n${stderr}`.trim();
  // Loaded only now, since its YAML parser would slow the start of every command.
  const { readZebin } = await import('./zebin.ts');
  if (code === 0) return readZebin(await workspace.read('kernel.bin'), kernel, log);
  const diagnostics = parseLog(log);
  if (diagnostics.some(isError)) throw buildError(`${kernel} does not build for ${gpu.name}.`, diagnostics);
  throw new ZescopeError('environment', `ocloc ${code === null ? 'crashed' : 'failed'}: ${log.slice(0, LOG_EXCERPT)}`);
}

async function disassemble(workspace: Workspace, code: Buffer, gpu: Gpu): Promise<string> {
  const file = await workspace.write('kernel.krn', code);
  const result = await runTool(workspace, 'iga64', ['-d', `-p=${gpu.platform}`, '-Xprint-pc', '--color=never', file]);
  if (result.code === 0) return result.stdout;
  throw new ZescopeError(
    'environment',
    `iga64 cannot read code for ${gpu.name}: ${result.stderr.slice(0, LOG_EXCERPT)}`,
    {
      fix: 'Use an iga64 that is as new as ocloc.',
    },
  );
}

export function compileIsa(app: App, request: IsaRequest, { signal, report }: JobContext): Promise<IsaResult> {
  return Workspace.use(app, signal, async (workspace) => {
    const gpu = await findGpu(workspace, request.target);
    const compiled = await compileProgram(workspace, request, gpu);
    const wanted = request.kernel ? [findKernel(compiled.kernels, request.kernel)] : compiled.kernels;
    const kernels: IsaKernel[] = [];
    for (const { name } of wanted) {
      report({ message: `Compiling ${name} for ${gpu.name}`, fraction: kernels.length / wanted.length });
      const { facts, code, lines } = await compileKernel(workspace, compiled, name, gpu);
      const instructions = readDisassembly(await disassemble(workspace, code, gpu), lines, request.source);
      kernels.push({ ...facts, mix: staticMix(instructions), instructions });
    }
    const notes = kernels
      .filter(({ instructions }) => instructions.every(({ line, header }) => line === null && !header))
      .map(({ name }) => `ocloc wrote no line table for ${name}, so its instructions have no lines.`);
    return { version: 1, target: gpu.name, source: request.source, kernels, warnings: compiled.diagnostics, notes };
  });
}

import type { IsaRequest } from '../../../shared/api/mix.ts';
import { ZescopeError } from '../../../shared/base/errors.ts';
import type { IsaKernel, IsaResult } from '../../../shared/kernels/isa/listing.ts';
import { staticMix } from '../../../shared/kernels/isa/summary.ts';
import type { JobContext } from '../../app/jobs.ts';
import { compileWithOcloc, type Gpu } from '../ocloc/ocloc.ts';
import { findKernel } from '../arguments/bind.ts';
import { compileProgram, type Compiled } from '../source/compile.ts';
import { buildError, isError } from '../source/diagnostics.ts';
import { intrinsicNotes } from '../source/intrinsics.ts';
import { isKernelKeyword, outline, reachedFrom, tokensOf } from '../source/outline.ts';
import { applyEdits, erase, instead } from '../source/tokens.ts';
import { readOclocLog } from '../source/translate.ts';
import type { Requester } from '../process/confine.ts';
import { Workspace } from '../process/workspace.ts';
import { chooseTarget } from './choose-target.ts';
import { disassemble } from './disassemble.ts';
import { readDisassembly } from './disassembly.ts';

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
): Promise<{ binary: Buffer; log: string }> {
  const [text, options] = [withOneKernel(compiled.text, kernel), ['-g', ...compiled.options]];
  const { binary, log } = await compileWithOcloc(workspace, { text, options, gpu, format: 'zebin' });
  if (binary) return { binary, log };
  const diagnostics = readOclocLog(log, gpu);
  const headline = `${kernel} does not build for ${gpu.name}.`;
  if (diagnostics.some(isError)) throw buildError(headline, diagnostics);
  throw new ZescopeError('input', `${headline}\n${log.slice(0, LOG_EXCERPT)}`.trim());
}

export function compileIsa(request: IsaRequest, job: Requester & JobContext): Promise<IsaResult> {
  return Workspace.use(job, async (workspace) => {
    const target = await chooseTarget(job.app, workspace, request);
    const compiled = await compileProgram(workspace, request, target);
    const gpu = compiled.target?.gpu ?? target.gpu;
    const wanted = request.kernel ? [findKernel(compiled.kernels, request.kernel)] : compiled.kernels;
    // Loaded only now, since its YAML parser would slow the start of every command.
    const { readZebin } = await import('./zebin.ts');
    const kernels: IsaKernel[] = [];
    for (const { name } of wanted) {
      job.report({ message: `Compiling ${name} for ${gpu.name}`, fraction: kernels.length / wanted.length });
      const { binary, log } = await compileKernel(workspace, compiled, name, gpu);
      const { facts, code, lines } = readZebin(binary, name, log);
      const assembly = await disassemble(workspace, { binary, name, code }, gpu);
      const instructions = readDisassembly(assembly, lines, request.source);
      kernels.push({ ...facts, mix: staticMix(instructions), instructions });
    }
    const notes = [
      ...(gpu.note ? [gpu.note] : []),
      ...intrinsicNotes(compiled.source.text, target),
      ...kernels
        .filter(({ instructions }) => instructions.every(({ line, header }) => line === null && !header))
        .map(({ name }) => `ocloc wrote no line table for ${name}, so its instructions have no lines.`),
    ];
    return { version: 1, target: gpu.name, source: request.source, kernels, warnings: compiled.diagnostics, notes };
  });
}

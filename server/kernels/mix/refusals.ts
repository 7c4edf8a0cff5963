import { ZescopeError } from '../../../shared/base/errors.ts';
import type { Diagnostic, LaunchProblem } from '../../../shared/kernels/diagnostics.ts';
import { buildError, isError, parseLog } from '../source/diagnostics.ts';
import type { Refusal } from './answers.ts';
import { faultFindings, type ReportContext } from './reports.ts';

const NAME_THE_SPACE = 'Give the pointer an address space: __global, __local or __private.';

/** Without its heading and its note of what Oclgrind was doing. */
const fatalCause = (fatal: string): string =>
  fatal.split('\n').find((line) => line.trim() && !line.startsWith('OCLGRIND FATAL ERROR')) ?? fatal;

function explain({ refusal, detail }: Refusal, context: ReportContext): { cause: string; fix?: string } {
  switch (refusal) {
    case 'generic-pointer':
      return {
        cause: 'it uses a generic pointer (flat access), which Oclgrind cannot run',
        fix: NAME_THE_SPACE,
      };
    case 'recursion':
      return { cause: `${detail} calls itself, which OpenCL C forbids` };
    case 'jump-into-loop':
      return { cause: 'it jumps into the middle of a loop, so its lanes have no iterations in common' };
    case 'too-many-faults':
      return { cause: `it faults over and over. ${faultFindings([detail], context)[0].message.slice(0, -1)}` };
    default:
      return {
        cause: `Oclgrind met a fatal error: ${fatalCause(detail)}`,
        fix: detail.includes('llvm.') ? 'If the optimizer made this call, count the kernel as written.' : undefined,
      };
  }
}

/** Why a kernel has no instruction mix, at its line where there is one. */
export function refusalError(refusal: Refusal, context: ReportContext, file: string): ZescopeError {
  if (refusal.refusal === 'build') {
    const diagnostics = parseLog(refusal.detail);
    if (diagnostics.some(isError)) return buildError(`Oclgrind cannot compile ${file}.`, diagnostics);
  }
  const { cause, fix } = explain(refusal, context);
  const { line } = refusal;
  const diagnostics: Diagnostic[] = line
    ? [{ severity: 'error', message: cause, file, line, column: 1, count: 1 }]
    : [];
  return new ZescopeError(
    'input',
    `${line ? `${file}:${line}: ` : ''}${context.kernel} cannot be modelled: ${cause}.`,
    {
      fix,
      details: { diagnostics } satisfies LaunchProblem,
    },
  );
}

/** OpenCL C 1.2 has no generic pointers, so there the compiler's error does not call them that. */
export function nameGenericPointers(error: unknown): never {
  if (!(error instanceof ZescopeError) || !error.message.includes('changes address space')) throw error;
  const message = `${error.message}\nThis needs a generic pointer (flat access), which Oclgrind cannot run.`;
  throw new ZescopeError(error.kind, message, { fix: NAME_THE_SPACE, details: error.details });
}

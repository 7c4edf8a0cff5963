import { ZescopeError } from '../../shared/base/errors.ts';
import type { LaunchProblem } from '../../shared/kernels/diagnostics.ts';

/** An error about one field of a launch, which a form can show in place. */
export function fieldError(field: string, message: string, fix?: string): ZescopeError {
  return new ZescopeError('input', message, { fix, details: { field } satisfies LaunchProblem });
}

/** Runs `work`, and blames the field for any bad input that it meets. */
export function inField<Result>(field: string, subject: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof ZescopeError) || error.kind !== 'input' || error.details) throw error;
    throw fieldError(field, `${subject}: ${error.message}`, error.fix);
  }
}

export function badInput(message: string, fix?: string): ZescopeError {
  return new ZescopeError('input', message, { fix });
}

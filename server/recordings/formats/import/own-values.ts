import * as z from 'zod';
import { ZescopeError } from '../../../../shared/base/errors.ts';
import type { Column } from '../../../../shared/model/series.ts';
import { describeProblem } from '../../../../shared/protocol/problems.ts';
import type { Value } from './row-buffer.ts';

/** Checks a part of one of our own exports. */
export function checked<Output>(schema: z.ZodType<Output>, value: unknown, where: string): Output {
  const result = schema.safeParse(value, { error: describeProblem });
  if (result.success) return result.data;
  throw new ZescopeError('input', `${where} is not as zescope exports it: ${z.prettifyError(result.error)}`);
}

/** A value of a column's own type. Only floats can be missing, so for any other that is `undefined`. */
export function typedValue({ type }: Column, text: string, number: number): Value | undefined {
  if (type === 'f32' || type === 'f64') return number;
  if (type === 'u64' && /^\d{1,20}$/.test(text)) return BigInt(text);
  return Number.isInteger(number) && number >= 0 ? number : undefined;
}

export const isComplete = (values: (Value | undefined)[]): values is Value[] => !values.includes(undefined);

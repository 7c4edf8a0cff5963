// Oclgrind may have been taken over by the kernel that it ran, so what it answers is checked like any upload.
import * as z from 'zod';
import { ZescopeError } from '../../../shared/base/errors.ts';
import { countNames, type CountName } from '../../../shared/kernels/mix/stats.ts';

const MAX_TEXT_CHARACTERS = 2 ** 20;

const whole = z.int().min(0);
const text = z.string().transform((said) => said.slice(0, MAX_TEXT_CHARACTERS));
const count = z.number().min(0).optional();
const counts = Object.fromEntries(countNames.map((name) => [name, count])) as Record<CountName, typeof count>;

const outcome = z.object({
  /** Line 0 has what belongs to no line of the main file. */
  lines: z.array(z.object({ line: whole, ...counts })),
  groupsExecuted: whole,
  groupsRaceChecked: whole,
  /** Oclgrind's own words. */
  reports: z.array(text),
  /** Where those say that each buffer starts. The top bits number the buffer, so this may pass 2^53. */
  bufferAddresses: z.array(z.number().min(0).refine(Number.isInteger)),
});
export type Outcome = z.output<typeof outcome>;

const refusal = z.object({
  refusal: z.enum(['build', 'generic-pointer', 'recursion', 'jump-into-loop', 'too-many-faults', 'fatal']),
  detail: text,
  line: whole,
});
export type Refusal = z.output<typeof refusal>;

export function checkAnswer(answer: unknown, buffers: number): Outcome | Refusal {
  const { data } = z.union([outcome, refusal]).safeParse(answer);
  if (data && ('refusal' in data || data.bufferAddresses.length === buffers)) return data;
  throw new ZescopeError('environment', 'Oclgrind sent a malformed answer.');
}

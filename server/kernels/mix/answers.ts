// The runner has read and run a user's code, so what it answers is checked like any upload.
import * as z from 'zod';
import { ZescopeError } from '../../../shared/base/errors.ts';
import { faultKinds, subGroupWidths } from '../../../shared/kernels/mix/result.ts';
import { countNames } from '../../../shared/kernels/mix/stats.ts';

const MAX_TEXT_CHARACTERS = 2 ** 12;

const whole = z.int().min(0);
const text = z.string().transform((said) => said.slice(0, MAX_TEXT_CHARACTERS));
const count = z.number().min(0);
const counts = <const Name extends string>(names: Name[]) =>
  Object.fromEntries(names.map((name) => [name, count])) as Record<Name, typeof count>;

const access = z.object({
  line: whole,
  column: whole,
  direction: z.enum(['read', 'write', 'atomic']),
  space: z.enum(['global', 'local', 'private']),
  form: z.enum(['plain', 'generic', 'block', 'image']),
  buffer: text,
  ...counts(['issues', 'lanes', 'bytes', 'cacheLines', 'cacheLinesNeeded', 'sectors', 'uncoalesced', 'bankConflicts']),
  strides: z.array(z.object({ bytes: z.int().nullable(), share: count })),
  contention: z.object(counts(['lanesPerAddress', 'addresses', 'hottestShare'])).optional(),
});

const fault = z.object({
  kind: z.enum(faultKinds),
  severity: z.literal('error'),
  message: text,
  line: whole.nullable(),
  lines: z.array(whole),
  groups: z.array(whole),
  evidence: z.array(z.object({ label: text, value: text })),
  advice: text.optional(),
});

const outcome = z.object({
  width: z.literal(subGroupWidths),
  banks: whole,
  /** Line 0 has what belongs to no line of the main file. */
  lines: z.array(z.object({ line: whole, ...counts(countNames) })),
  accesses: z.array(access),
  slowMath: z.array(z.object({ line: whole, operation: text, issues: count })),
  faults: z.array(fault),
  groupsExecuted: whole,
  groupsRaceChecked: whole,
});
export type Outcome = z.output<typeof outcome>;

const answer = z.union([outcome, z.object({ refusal: text, line: whole })]);
export type Answer = z.output<typeof answer>;

export function checkAnswer(given: unknown): Answer {
  const { data } = answer.safeParse(given);
  if (data) return data;
  throw new ZescopeError('environment', 'The interpreter sent a malformed answer.');
}

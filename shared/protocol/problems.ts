import type * as z from 'zod';
import { formatCount, plural } from '../base/units.ts';
import { listed, quoted } from '../base/words.ts';

const TYPES: Record<string, string | undefined> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list',
  object: 'an object',
  record: 'an object',
};

function bounded(origin: string, relation: string, bound: number | bigint): string {
  if (origin === 'string') return `must have ${relation} ${plural(Number(bound), 'character')}`;
  if (origin === 'array') return `must have ${relation} ${plural(Number(bound), 'item')}`;
  return `must be ${relation} ${Number.isInteger(bound) ? formatCount(Number(bound)) : bound}`;
}

const oneOf = (values: unknown[]): string =>
  `must be ${listed(
    values.map((value) => JSON.stringify(value)),
    'or',
    12,
  )}`;

/** What is wrong with a field, in place of the validator's own words. A schema's own message goes before it. */
export function describeProblem(issue: z.core.$ZodRawIssue): string {
  if (issue.input === undefined) return 'is missing';
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${TYPES[issue.expected] ?? `of type ${issue.expected}`}`;
    case 'too_small':
      if (typeof issue.input !== 'number' && issue.minimum === 1) return 'must not be empty';
      return bounded(issue.origin, issue.inclusive === false ? 'more than' : 'at least', issue.minimum);
    case 'too_big':
      return bounded(issue.origin, issue.inclusive === false ? 'less than' : 'at most', issue.maximum);
    case 'not_multiple_of':
      return `must be a multiple of ${issue.divisor}`;
    case 'invalid_value':
      return oneOf(issue.values);
    case 'invalid_union':
      return Array.isArray(issue.options) ? oneOf(issue.options) : 'is not in a form that is accepted';
    case 'invalid_format':
      return issue.format === 'url' ? 'must be a URL' : 'is not in a form that is accepted';
    case 'unrecognized_keys':
      return `there is no field ${listed(issue.keys.map(quoted), 'or')}`;
    case 'invalid_key':
      return `is not a valid name (${issue.issues[0].message})`;
    default:
      return 'is not valid';
  }
}

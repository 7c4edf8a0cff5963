import * as z from 'zod';
import { ZescopeError, messageOf } from '../../../shared/base/errors.ts';
import { quoted } from '../../../shared/base/words.ts';
import { task } from '../../app/task-runner.ts';
import { badInput } from '../../kernels/problem.ts';

const carriesData = z.looseObject({ data: z.record(z.string(), z.string()) });

export function parseJson(body: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(body));
  } catch (error) {
    throw new ZescopeError('input', `The request’s body is not JSON in UTF-8: ${messageOf(error)}`);
  }
}

function decoded([name, text]: [string, string]): [string, Uint8Array] {
  if (z.base64().safeParse(text).success) return [name, Buffer.from(text, 'base64')];
  throw badInput(`The data file ${quoted(name)} is not in base64.`);
}

/** What makes a body long is its launches' data files. As bytes, they cross the pipe with no more parsing. */
export const longBodyTask = task('long body', (body: Uint8Array): unknown => {
  const fields = parseJson(body) as Record<string, unknown> | null;
  for (const [name, field] of typeof fields === 'object' ? Object.entries(fields ?? {}) : []) {
    const { data: launch } = carriesData.safeParse(field);
    if (launch) fields![name] = { ...launch, data: Object.fromEntries(Object.entries(launch.data).map(decoded)) };
  }
  return fields;
});

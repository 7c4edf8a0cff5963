import * as z from 'zod';
import { ZescopeError, messageOf } from '../../../shared/base/errors.ts';
import { task } from '../../app/task-runner.ts';
import { withDecodedData } from '../../kernels/launch-data.ts';

const carriesData = z.looseObject({ data: z.record(z.string(), z.string()) });

export function parseJson(body: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(body));
  } catch (error) {
    throw new ZescopeError('input', `The request’s body is not JSON in UTF-8: ${messageOf(error)}`);
  }
}

/** What makes a body long is the data files of its launches. */
export const longBodyTask = task('long body', (body: Uint8Array): unknown => {
  const fields = parseJson(body) as Record<string, unknown> | null;
  for (const [name, field] of typeof fields === 'object' ? Object.entries(fields ?? {}) : []) {
    const { data: launch } = carriesData.safeParse(field);
    if (launch) fields![name] = withDecodedData(launch);
  }
  return fields;
});

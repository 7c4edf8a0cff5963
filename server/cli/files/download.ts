import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type * as z from 'zod';
import type { Endpoint } from '../../../shared/protocol/endpoint.ts';
import { HttpApi } from '../../../shared/api/http-api.ts';
import { fileFailure } from '../../system/file-errors.ts';
import type { Download } from '../../app/route.ts';
import type { Session } from '../session.ts';

/** Writes what an endpoint answers with. */
export async function download<Schema extends z.ZodObject>(
  { api, signal }: Pick<Session, 'api'> & { signal?: AbortSignal },
  endpoint: Endpoint<Schema>,
  input: z.input<Schema>,
  file: string,
): Promise<void> {
  const { body } =
    api instanceof HttpApi
      ? await api.fetch(api.url(endpoint, input), { signal })
      : ((await api.call(endpoint, input)) as Download);
  await pipeline(body as AsyncIterable<Uint8Array>, createWriteStream(file)).catch((error: unknown) => {
    throw fileFailure(error, 'write', file);
  });
}

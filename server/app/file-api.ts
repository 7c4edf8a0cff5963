import type * as z from 'zod';
import type { Api, Endpoint } from '../../shared/protocol/endpoint.ts';
import { writeOutput, type ReplaceOptions } from '../system/atomic-write.ts';
import type { Call } from './route.ts';

/** The API as a command has it, in its own process or through a server. */
export interface FileApi extends Api {
  call<Schema extends z.ZodType, Output>(
    endpoint: Endpoint<Schema, Output>,
    input: z.input<Schema>,
    options?: Partial<Pick<Call, 'signal' | 'upload'>>,
  ): Promise<Output>;
  open(endpoint: Endpoint, input: Record<string, unknown>, signal?: AbortSignal): Promise<AsyncIterable<Uint8Array>>;
}

/** Writes what an endpoint answers with. */
export async function download<Schema extends z.ZodObject>(
  { api, signal }: { api: FileApi; signal?: AbortSignal },
  endpoint: Endpoint<Schema>,
  input: z.input<Schema>,
  file: string,
  options?: ReplaceOptions,
): Promise<void> {
  await writeOutput(file, await api.open(endpoint, input, signal), options);
}

import type * as z from 'zod';
import { HttpApi } from '../../shared/api/http-api.ts';
import type { Endpoint } from '../../shared/protocol/endpoint.ts';

/** A running server's API, for the CLI and the client. */
export class RemoteApi extends HttpApi {
  constructor(url: string | URL, token?: string) {
    super(url, token ?? new URL(url).searchParams.get('token') ?? process.env.ZESCOPE_TOKEN);
  }

  override async call<Schema extends z.ZodType, Output>(
    endpoint: Endpoint<Schema, Output>,
    input: z.input<Schema>,
    { signal, upload }: { signal?: AbortSignal; upload?: { body: unknown; bytes?: number } } = {},
  ): Promise<Output> {
    if (!upload) return super.call(endpoint, input, { signal });
    const headers = { 'Content-Length': String(upload.bytes) };
    // A request that might be redirected would keep its whole body in memory.
    const init = {
      method: 'POST',
      headers,
      body: upload.body as never,
      duplex: 'half',
      redirect: 'error' as const,
      window: null,
      signal,
    };
    return (await this.fetch(this.url(endpoint, input as Record<string, unknown>), init)).json() as Promise<Output>;
  }

  async open(
    endpoint: Endpoint,
    input: Record<string, unknown>,
    signal?: AbortSignal,
  ): Promise<AsyncIterable<Uint8Array>> {
    return (await this.fetch(this.url(endpoint, input), { signal })).body as AsyncIterable<Uint8Array>;
  }
}

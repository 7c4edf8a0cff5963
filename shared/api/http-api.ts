import type * as z from 'zod';
import { ZescopeError, attempt, causeOf, type ErrorBody } from '../base/errors.ts';
import { FRAME_CONTENT_TYPE, decodeFrame, encodeFrame } from '../protocol/frame.ts';
import { API_PREFIX, takesQuery, type Api, type Endpoint } from '../protocol/endpoint.ts';

type Fields = Record<string, unknown>;
type Target = Pick<Endpoint, 'method' | 'path'>;

/** The API of a running server. In the page the cookie stands in for the token. */
export class HttpApi implements Api {
  readonly #base: URL;
  readonly #headers: Record<string, string>;

  /** `url` may be the one that `zescope serve` prints, with the token in it. */
  constructor(url: string | URL, token?: string) {
    const { origin, pathname, searchParams } = new URL(url);
    this.#base = new URL(pathname.endsWith('/') ? pathname : `${pathname}/`, origin);
    const bearer = token ?? searchParams.get('token');
    this.#headers = bearer ? { Authorization: `Bearer ${bearer}` } : {};
  }

  async call<Schema extends z.ZodType, Output>(
    endpoint: Endpoint<Schema, Output>,
    input: z.input<Schema>,
    { signal }: { signal?: AbortSignal } = {},
  ): Promise<Output> {
    const fields = input as Fields;
    const hasBody = !takesQuery(endpoint);
    const response = await this.fetch(this.url(endpoint, fields, !hasBody), {
      method: endpoint.method,
      headers: { Accept: FRAME_CONTENT_TYPE, ...(hasBody && { 'Content-Type': FRAME_CONTENT_TYPE }) },
      body: hasBody ? encodeFrame(fields) : undefined,
      signal,
    });
    const body = await response.arrayBuffer().catch((error: unknown) => this.#failToReach(error, signal));
    const output = attempt(() => decodeFrame(new Uint8Array(body)));
    if (output !== undefined) return output as Output;
    throw new ZescopeError('environment', `What answers at ${this.#base.href} is not a zescope server.`);
  }

  /** An endpoint's address, for links and for requests that stream a file. */
  url({ path }: Target, fields: Fields, withQuery = true): URL {
    const rest = new Map(Object.entries(fields));
    const filled = path.replace(/:(\w+)/g, (_, name: string) => {
      rest.delete(name);
      return encodeURIComponent(String(fields[name]));
    });
    const url = new URL(API_PREFIX + filled, this.#base);
    for (const [name, value] of withQuery ? rest : []) {
      if (value !== undefined) url.searchParams.set(name, typeof value === 'string' ? value : JSON.stringify(value));
    }
    return url;
  }

  /** `fetch` with our credentials, throwing the server's error unless it succeeds. */
  async fetch(url: URL, init: RequestInit & { headers?: Record<string, string> } = {}): Promise<Response> {
    const headers = { ...this.#headers, ...init.headers };
    const response = await this.send(url, { ...init, headers }).catch((error: unknown) =>
      this.#failToReach(error, init.signal),
    );
    if (response.ok) return response;
    const body = (await response.json().catch(() => null)) as { error?: ErrorBody } | null;
    if (body?.error?.kind) throw ZescopeError.from(body.error);
    throw new ZescopeError('environment', `${url.origin} answered ${response.status} ${response.statusText}.`);
  }

  protected send(url: URL, init: RequestInit): Promise<Response> {
    return fetch(url, init);
  }

  #failToReach(error: unknown, signal?: AbortSignal | null): never {
    if (signal?.aborted) throw new ZescopeError('cancelled', 'Cancelled.');
    if (error instanceof ZescopeError) throw error;
    throw new ZescopeError('environment', `Cannot reach the server at ${this.#base.href}: ${causeOf(error)}`);
  }
}

import type * as z from 'zod';
import { HttpApi } from '../../shared/api/http-api.ts';
import { ZescopeError, errorCode } from '../../shared/base/errors.ts';
import type { Endpoint } from '../../shared/protocol/endpoint.ts';

const PIN_FIX = 'Give the fingerprint that `zescope serve` printed, as --fingerprint or in ZESCOPE_FINGERPRINT.';

/** As Node and OpenSSL write one, from hex in either case, with or without colons. */
function parseFingerprint(text: string): string {
  const digits = text.replace(/[:\s]/g, '').toUpperCase();
  if (/^[0-9A-F]{64}$/.test(digits)) return digits.match(/../g)!.join(':');
  throw new ZescopeError('input', `"${text}" is not a SHA-256 fingerprint, which has 64 hex digits.`);
}

/** A running server's API, for the CLI and the client. What is not given comes from the URL, or else the environment. */
export class RemoteApi extends HttpApi {
  readonly #fingerprint?: string;
  #pinned?: Promise<typeof fetch>;

  constructor(url: string | URL, token?: string, fingerprint?: string) {
    const { searchParams } = new URL(url);
    super(url, token ?? searchParams.get('token') ?? process.env.ZESCOPE_TOKEN);
    const pin = fingerprint ?? searchParams.get('fingerprint') ?? process.env.ZESCOPE_FINGERPRINT;
    if (pin) this.#fingerprint = parseFingerprint(pin);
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

  protected override async send(url: URL, init: RequestInit): Promise<Response> {
    const pin = this.#fingerprint;
    if (pin) return (await (this.#pinned ??= import('./pinned-fetch.ts').then((it) => it.pinnedFetch(pin))))(url, init);
    return fetch(url, init).catch((error: Error) => {
      const code = errorCode(error.cause);
      if (code === 'DEPTH_ZERO_SELF_SIGNED_CERT') {
        throw new ZescopeError('environment', `${url.origin} has a self-signed certificate.`, { fix: PIN_FIX });
      }
      if (code !== 'UND_ERR_SOCKET' || url.protocol !== 'http:') throw error;
      throw new ZescopeError('environment', `Cannot reach the server at ${url.origin}: it closed the connection.`, {
        fix: 'It may have stopped, or its URL may start with https.',
      });
    });
  }
}

import type * as z from 'zod';
import type { Endpoint } from '../../shared/protocol/endpoint.ts';
import { HttpApi } from '../../shared/api/http-api.ts';
import { COOKIE_KEY, SIGN_IN_PATH } from '../../shared/api/team.ts';
import { cookieKey } from './cookie-key.ts';

class PageApi extends HttpApi {
  /** By URL. */
  readonly #prefetched = new Map<string, Promise<unknown>>();
  #signingIn?: Promise<unknown>;

  /** To a path beside the API. */
  post(path: string, body: object): Promise<Response> {
    return this.fetch(new URL(path, serverUrl), {
      method: 'POST',
      headers: { 'Content-Type': 'application/json' },
      body: JSON.stringify(body),
      keepalive: true,
    });
  }

  /** Exchanges a token in the address for the cookie. Later calls wait for that, and explain a wrong token. */
  signInFromAddress(): void {
    const secret = new URLSearchParams(location.search).get('token');
    if (secret === null) return;
    history.replaceState(null, '', `./${location.hash}`);
    this.#signingIn = this.post(SIGN_IN_PATH, { secret })
      .catch(() => {})
      .then(() => (this.#signingIn = undefined));
  }

  /** Starts a read that the view in the address is about to make, which then gets this answer, once. */
  prefetch<Schema extends z.ZodObject>(endpoint: Endpoint<Schema>, input: z.input<Schema>): void {
    const { href } = this.url(endpoint, input);
    const answer = super.call(endpoint, input);
    const forget = (): void => void this.#prefetched.delete(href);
    this.#prefetched.set(href, answer);
    answer.catch(forget);
    addEventListener('hashchange', forget, { once: true });
  }

  override call<Schema extends z.ZodType, Output>(
    endpoint: Endpoint<Schema, Output>,
    input: z.input<Schema>,
    options?: { signal?: AbortSignal },
  ): Promise<Output> {
    const href = endpoint.method === 'GET' ? this.url(endpoint, input as Record<string, unknown>).href : '';
    const answer = this.#prefetched.get(href) as Promise<Output> | undefined;
    this.#prefetched.delete(href);
    return answer ?? super.call(endpoint, input, options);
  }

  protected override async send(url: URL, init: RequestInit): Promise<Response> {
    if (this.#signingIn) await this.#signingIn;
    return super.send(url, { ...init, headers: { ...init.headers, [COOKIE_KEY]: cookieKey() } });
  }
}

/** The server that this page came from. */
export const serverUrl = new URL('.', location.href);
export const api = new PageApi(serverUrl);

import type * as z from 'zod';
import type { Endpoint, User } from '../../shared/protocol/endpoint.ts';
import type { App } from '../app/app.ts';
import { OWNER } from '../app/users.ts';
import type { FileApi } from '../app/file-api.ts';
import type { Call, Download } from '../app/route.ts';
import { dispatch } from './dispatch.ts';
import { routes } from './routes.ts';

/** The API without a server in between, for a command that works alone. */
export class LocalApi implements FileApi {
  readonly #app: App;
  readonly #user: User;

  constructor(app: App, user = OWNER) {
    this.#app = app;
    this.#user = user;
  }

  async call<Schema extends z.ZodType, Output>(
    endpoint: Endpoint<Schema, Output>,
    input: z.input<Schema>,
    { signal = new AbortController().signal, upload }: Partial<Call> = {},
  ): Promise<Output> {
    const route = routes.find((candidate) => candidate.endpoint === endpoint);
    if (!route) throw new Error(`No route serves ${endpoint.method} ${endpoint.path}`);
    const call = { app: this.#app, user: this.#user, signal, upload };
    return (await dispatch(route, () => input, call)) as Output;
  }

  async open(endpoint: Endpoint, input: object, signal?: AbortSignal): ReturnType<FileApi['open']> {
    return ((await this.call(endpoint, input, { signal })) as Download).body;
  }
}

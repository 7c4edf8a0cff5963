import type { Readable } from 'node:stream';
import type * as z from 'zod';
import type { Endpoint, User } from '../../shared/protocol/endpoint.ts';
import type { App } from './app.ts';

export interface Call {
  app: App;
  user: User;
  /** Where it came from, for the audit log. A command that works alone has none. */
  address?: string;
  /** Aborts when the caller goes away. */
  signal: AbortSignal;
  /** The unread file and its stated size, for a route that takes an upload. */
  upload?: { body: Readable; bytes?: number };
}

/** What a route returns to send a file. */
export class Download {
  constructor(
    readonly body: Readable,
    readonly contentType: string,
    readonly fileName: string,
  ) {}
}

export interface Route {
  endpoint: Endpoint;
  handle: (input: unknown, call: Call) => unknown;
}

export function route<Schema extends z.ZodType, Output>(
  endpoint: Endpoint<Schema, Output>,
  handle: (input: z.output<Schema>, call: Call) => NoInfer<Output> | Promise<NoInfer<Output>>,
): Route {
  return { endpoint, handle: handle as Route['handle'] };
}

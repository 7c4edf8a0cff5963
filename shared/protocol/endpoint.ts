import * as z from 'zod';
import { describeProblem } from './problems.ts';
import { ZescopeError } from '../base/errors.ts';

export const API_PREFIX = 'api/v1';

/** Each role may do all that the ones before it may. */
export const roles = ['viewer', 'runner', 'admin'] as const;
export type Role = (typeof roles)[number];

export interface User {
  name: string;
  role: Role;
}

export function mayActAs(user: User, role: Role): boolean {
  return roles.indexOf(user.role) >= roles.indexOf(role);
}

interface EndpointSpec<Schema extends z.ZodType> {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** Below /api/v1. A `:name` part is that field of the input. */
  path: string;
  /** The least role that may call it. */
  role: Role;
  /** Whether calls go in the audit log. By default, all but reads and what a viewer may do. */
  audited?: boolean;
  summary: string;
  /** The fields that are not in the path travel in the query, as text, or in the body. */
  input: Schema;
  /** The largest body, where the default is too small. */
  maxBodyBytes?: number;
  /** The request's body is a file, so the input travels in the query. */
  upload?: boolean;
  /** It answers with a file: the page links to `withCookieKey(api.url(endpoint, input))`. */
  download?: boolean;
}

/** One operation of the server, as the page, the CLI and programs all call it. */
export interface Endpoint<Schema extends z.ZodType = z.ZodType, Output = unknown> extends EndpointSpec<Schema> {
  /** Only carries the type. */
  readonly output?: Output;
}

/** Used as `endpoint<Output>()({ … })`, so that the input's type is inferred. */
export function endpoint<Output>(): <Schema extends z.ZodType>(spec: EndpointSpec<Schema>) => Endpoint<Schema, Output> {
  return (spec) => spec;
}

export function takesQuery({ method, upload = false }: Endpoint): boolean {
  return upload || method === 'GET' || method === 'DELETE';
}

export const noInput = z.object({});

/** Calls endpoints: over HTTP, or directly when the CLI works alone. Failures are ZescopeErrors. */
export interface Api {
  call<Schema extends z.ZodType, Output>(
    endpoint: Endpoint<Schema, Output>,
    input: z.input<Schema>,
    options?: { signal?: AbortSignal },
  ): Promise<Output>;
}

/** Checks outside data against a schema, naming each field that is wrong. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input, { error: describeProblem });
  if (result.success) return result.data;
  const problems = result.error.issues
    .slice(0, 5)
    .map(({ path, message }) => (path.length > 0 ? `${path.map(String).join('.')}: ${message}` : message));
  throw new ZescopeError('input', problems.join('; '));
}

import type { ErrorRequestHandler } from 'express';
import type { Logger } from 'pino';
import { errorBody, type ErrorKind } from '../../../shared/base/errors.ts';
import { toPlainJson } from '../../../shared/protocol/json.ts';

export const statusOfKind: Record<ErrorKind, number> = {
  input: 400,
  unauthenticated: 401,
  denied: 403,
  'not-found': 404,
  conflict: 409,
  cancelled: 409,
  limit: 413,
  'rate-limited': 429,
  internal: 500,
  environment: 503,
};

export function answerFailure(log: Logger): ErrorRequestHandler {
  return (failure: Error & { status?: number }, request, response, _next) => {
    // Express marks its own complaints about a request with a 4xx status.
    const error = errorBody(failure, failure.status && failure.status < 500 ? 'input' : 'internal');
    if (error.kind === 'internal') log.error({ err: failure, path: request.path }, 'A request failed');
    if (response.headersSent) return void response.destroy();
    if (error.kind === 'unauthenticated') response.set('WWW-Authenticate', 'Bearer');
    response.status(statusOfKind[error.kind]).type('json').send(toPlainJson({ error }));
  };
}

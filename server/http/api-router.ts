import { pipeline } from 'node:stream/promises';
import express, { type Request, type Response, type Router } from 'express';
import * as z from 'zod';
import type { Endpoint } from '../../shared/api/endpoint.ts';
import { ZescopeError, messageOf } from '../../shared/errors.ts';
import { FRAME_CONTENT_TYPE, decodeFrame, encodeFrame } from '../../shared/protocol/frame.ts';
import { toPlainJson } from '../../shared/protocol/json.ts';
import type { App } from '../app.ts';
import { dispatch } from '../dispatch.ts';
import { Download, type Route } from '../route.ts';
import type { Access } from './access.ts';
import { describeApi } from './openapi.ts';

const DEFAULT_MAX_BODY_BYTES = 4 * 2 ** 20;

async function readBody(request: Request, maxBytes: number): Promise<unknown> {
  const tooLarge = (): Error =>
    new ZescopeError('limit', `This request’s body is limited to ${maxBytes / 2 ** 20} MiB.`);
  if (Number(request.headers['content-length']) > maxBytes) throw tooLarge();
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > maxBytes) throw tooLarge();
    chunks.push(chunk);
  }
  if (size === 0) return {};
  if (request.is(FRAME_CONTENT_TYPE)) return decodeFrame(Buffer.concat(chunks));
  try {
    return JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)));
  } catch (error) {
    throw new ZescopeError('input', `The request’s body is not JSON: ${messageOf(error)}`);
  }
}

/** In JSON, which people write by hand, a misspelt field would silently leave its default in force. */
function refuseUnknownFields({ input }: Endpoint, fields: object): void {
  if (!(input instanceof z.ZodObject)) return;
  const unknown = Object.keys(fields).find((name) => !Object.hasOwn(input.shape, name));
  if (unknown === undefined) return;
  throw new ZescopeError('input', `There is no field "${unknown.slice(0, 100)}".`, {
    fix: `The fields are: ${Object.keys(input.shape).join(', ') || 'none'}.`,
  });
}

async function readInput({ endpoint, upload }: Route, request: Request): Promise<unknown> {
  const inQuery = upload || endpoint.method === 'GET' || endpoint.method === 'DELETE';
  const fields = inQuery ? request.query : await readBody(request, endpoint.maxBodyBytes ?? DEFAULT_MAX_BODY_BYTES);
  if (typeof fields !== 'object' || fields === null || Array.isArray(fields)) {
    throw new ZescopeError('input', 'The request’s body must be a JSON object.');
  }
  if (!inQuery && !request.is(FRAME_CONTENT_TYPE)) refuseUnknownFields(endpoint, fields);
  return { ...fields, ...request.params };
}

async function send(output: unknown, request: Request, response: Response): Promise<void> {
  response.set('Cache-Control', 'no-store');
  if (output instanceof Download) {
    await pipeline(output.body, response.attachment(output.fileName).type(output.contentType));
  } else if (request.accepts('json', FRAME_CONTENT_TYPE) === FRAME_CONTENT_TYPE) {
    response.type(FRAME_CONTENT_TYPE).send(Buffer.from(encodeFrame(output).buffer));
  } else {
    response.type('json').send(toPlainJson(output));
  }
}

export function apiRouter(app: App, access: Access, routes: Route[]): Router {
  const router = express.Router();
  for (const route of routes) {
    const { method, path } = route.endpoint;
    router[method.toLowerCase() as Lowercase<typeof method>](path, async (request, response) => {
      const user = access.authenticate(request);
      const gone = new AbortController();
      response.on('close', () => response.writableFinished || gone.abort());
      const bytes = Number(request.headers['content-length']) || undefined;
      const call = { app, user, signal: gone.signal, upload: route.upload ? { body: request, bytes } : undefined };
      await send(
        await dispatch(route, () => readInput(route, request), call, access.origins.addressOf(request)),
        request,
        response,
      );
    });
  }
  router.get('/openapi.json', (request, response) => {
    access.authenticate(request);
    response.json(describeApi(routes));
  });
  router.use((request) => {
    access.authenticate(request);
    throw new ZescopeError('not-found', `There is no route ${request.method} ${request.baseUrl}${request.path}.`);
  });
  return router;
}

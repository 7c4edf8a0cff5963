import { pipeline } from 'node:stream/promises';
import express, { type Request, type RequestHandler, type Response, type Router } from 'express';
import { ZescopeError } from '../../../shared/base/errors.ts';
import { FRAME_CONTENT_TYPE, encodeFrame } from '../../../shared/protocol/frame.ts';
import { toPlainJson } from '../../../shared/protocol/json.ts';
import type { App } from '../../app/app.ts';
import { dispatch } from '../dispatch.ts';
import { Download, type Route } from '../../app/route.ts';
import type { Access } from './access.ts';
import { framePieces, isLong, jsonPieces } from './long-json.ts';
import { describeApi } from './openapi.ts';
import { requestFields, wantsFrame } from './request-fields.ts';

async function send(output: unknown, request: Request, response: Response): Promise<void> {
  response.set('Cache-Control', 'no-store');
  if (output instanceof Download) {
    await pipeline(output.body, response.attachment(output.fileName).type(output.contentType));
  } else if (isLong(output)) {
    if (wantsFrame(request)) await pipeline(await framePieces(output), response.type(FRAME_CONTENT_TYPE));
    else await pipeline(jsonPieces(output), response.type('json'));
  } else if (wantsFrame(request)) {
    response.type(FRAME_CONTENT_TYPE).send(Buffer.from(encodeFrame(output).buffer));
  } else {
    response.type('json').send(toPlainJson(output));
  }
}

function handlerOf(app: App, access: Access, route: Route): RequestHandler {
  return async (request, response) => {
    const user = access.authenticate(request);
    const gone = new AbortController();
    response.on('close', () => response.writableFinished || gone.abort());
    const bytes = Number(request.headers['content-length']) || undefined;
    const upload = route.endpoint.upload ? { body: request, bytes } : undefined;
    const call = { app, user, address: access.origins.addressOf(request), signal: gone.signal, upload };
    const output = await dispatch(route, () => requestFields(route.endpoint, request, call), call);
    await send(output, request, response);
  };
}

export function apiRouter(app: App, access: Access, routes: Route[]): Router {
  const router = express.Router();
  for (const route of routes) {
    const { method, path } = route.endpoint;
    router[method.toLowerCase() as Lowercase<typeof method>](path, handlerOf(app, access, route));
  }
  router.get('/openapi.json', async (request, response) => {
    access.authenticate(request);
    response.json(await describeApi(routes.map(({ endpoint }) => endpoint)));
  });
  router.use((request) => {
    access.authenticate(request);
    throw new ZescopeError('not-found', `There is no route ${request.method} ${request.baseUrl}${request.path}.`, {
      fix: `${request.baseUrl}/openapi.json lists them.`,
    });
  });
  return router;
}

import type { Request } from 'express';
import * as z from 'zod';
import { takesQuery, type Endpoint } from '../../../shared/protocol/endpoint.ts';
import { COOKIE_KEY } from '../../../shared/api/team.ts';
import { ZescopeError } from '../../../shared/base/errors.ts';
import { requestLimits } from '../../../shared/base/limits.ts';
import { FRAME_CONTENT_TYPE, decodeFrame, jsonOfFrame } from '../../../shared/protocol/frame.ts';
import { formatBytes } from '../../../shared/base/units.ts';
import type { Call } from '../../app/route.ts';
import { taskRunner } from '../../app/task-runner.ts';
import { takingTurns } from '../../system/turns.ts';
import { longBodyTask, parseJson } from './json-body.ts';
import { refuseIntricateJson } from './json-shape.ts';

/** Express's own parsers read all of a body that is too large before they refuse it. */
async function readBody(request: Request, maxBytes: number): Promise<Buffer> {
  const tooLarge = (): Error =>
    new ZescopeError('limit', `This request’s body is limited to ${formatBytes(maxBytes)}.`);
  if (Number(request.headers['content-length']) > maxBytes) throw tooLarge();
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > maxBytes) throw tooLarge();
    chunks.push(chunk);
  }
  const [body, giveWay] = [Buffer.allocUnsafeSlow(size), takingTurns()];
  // From the end, so that each chunk is let go once it is copied.
  for (let chunk = chunks.pop(); chunk; chunk = chunks.pop()) {
    body.set(chunk, (size -= chunk.length));
    await giveWay();
  }
  return body;
}

function readJson(body: Buffer, { app, signal }: Call): unknown {
  if (body.length <= requestLimits.bodyBytes) return parseJson(body);
  return app.get(taskRunner).run(longBodyTask, body, { signal });
}

async function bodyFields(request: Request, { maxBodyBytes }: Endpoint, call: Call): Promise<object> {
  const body = await readBody(request, maxBodyBytes ?? requestLimits.bodyBytes);
  if (body.length === 0) return {};
  const isFrame = request.is(FRAME_CONTENT_TYPE);
  await refuseIntricateJson(
    isFrame ? jsonOfFrame(body) : body,
    requestLimits[maxBodyBytes ? 'valuesOfLargeBody' : 'values'],
  );
  const fields = isFrame ? decodeFrame(body) : await readJson(body, call);
  if (typeof fields === 'object' && fields !== null && !Array.isArray(fields)) return fields;
  throw new ZescopeError('input', 'The request’s body must be a JSON object.');
}

function refuseUnknownFields({ input }: Endpoint, fields: object): void {
  if (!(input instanceof z.ZodObject)) return;
  const unknown = Object.keys(fields).find((name) => !Object.hasOwn(input.shape, name));
  if (unknown === undefined) return;
  throw new ZescopeError('input', `There is no field "${unknown.slice(0, 100)}".`, {
    fix: `The fields are: ${Object.keys(input.shape).join(', ') || 'none'}.`,
  });
}

export function wantsFrame(request: Request): boolean {
  return request.accepts('json', FRAME_CONTENT_TYPE) === FRAME_CONTENT_TYPE;
}

/** The fields of the path, with those of the query or the body. They are not yet checked against the schema. */
export async function requestFields(endpoint: Endpoint, request: Request, call: Call): Promise<object> {
  const { [COOKIE_KEY]: _, ...query } = request.query;
  const fields = takesQuery(endpoint) ? query : await bodyFields(request, endpoint, call);
  // Typed clients speak in frames. In what people write by hand, a misspelt field would leave its default in force.
  const isTyped = wantsFrame(request) || request.is(FRAME_CONTENT_TYPE);
  if (!isTyped) refuseUnknownFields(endpoint, fields);
  return { ...fields, ...request.params };
}

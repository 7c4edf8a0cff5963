import { afterAll, beforeAll, expect, test } from 'vitest';
import * as z from 'zod';
import { describeAnswers } from '../../../scripts/setup/bundles.js';
import { serve } from '../../testing/serve.ts';
import { routes } from '../routes.ts';

let server, api;

async function ask(method, path, body?) {
  const headers = { Authorization: `Bearer ${server.token}`, 'Content-Type': 'application/json' };
  return (await fetch(`${server.origin}/api/v1${path}`, { method, headers, body: JSON.stringify(body) })).json();
}

function answerOf(method, path) {
  const { schema } = api.paths[path][method].responses[200].content['application/json'];
  const whole = JSON.stringify({ ...schema, $defs: api.components.schemas });
  return z.fromJSONSchema(JSON.parse(whole.replaceAll('#/components/schemas/', '#/$defs/')));
}

beforeAll(async () => {
  await describeAnswers();
  server = await serve(['--simulate', 'max']);
  api = await ask('GET', '/openapi.json');
});
afterAll(() => server.stop());

test('every route is described, with its input and its answer', () => {
  const operations = Object.values(api.paths).flatMap(Object.values);
  expect(operations).toHaveLength(routes.length);
  expect(
    operations.filter(({ responses }) => responses[200].content['application/json']?.schema === undefined),
  ).toHaveLength(routes.filter(({ endpoint }) => endpoint.download).length);
  expect(api.paths['/users/{name}'].patch).toMatchObject({
    'x-role': 'admin',
    parameters: [{ name: 'name', in: 'path', required: true }],
    requestBody: { content: { 'application/json': { schema: { required: ['role'] } } } },
  });
});

test('what the server answers fits the schemas, and another route’s answer does not', async () => {
  const plainReads = Object.keys(api.paths).filter((path) => {
    const { get } = api.paths[path];
    return get?.responses[200].content['application/json'] && !get.parameters.some(({ required }) => required);
  });
  expect(plainReads).toEqual(expect.arrayContaining(['/devices', '/recordings', '/kernels/examples']));
  for (const path of plainReads.filter((each) => each !== '/doctor')) {
    expect(answerOf('get', path).safeParse(await ask('GET', path)).error, path).toBeUndefined();
  }
  expect(answerOf('get', '/devices').safeParse(await ask('GET', '/leases')).success).toBe(false);
});

test('a finished kernel run, with its typed arrays and 64-bit counts, fits the schema of the route that started it', async () => {
  const { examples } = await ask('GET', '/kernels/examples');
  let job = await ask('POST', '/kernels/runs', { launch: examples[0].launch, device: 'cpu' });
  while (job.state === 'running') job = await ask('GET', `/jobs/${job.id}?after=${job.revision}`);
  expect(job.state).toBe('done');
  expect(answerOf('post', '/kernels/runs').safeParse(job).error).toBeUndefined();
});

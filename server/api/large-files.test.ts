import { afterAll, beforeAll, expect, test } from 'vitest';
import { followJob } from '../../shared/api/jobs.ts';
import { getKernelCode, listTracedKernels, startRecording } from '../../shared/api/recordings.ts';
import { addModule } from '../../shared/api/tracing.ts';
import { serve } from '../testing/serve.ts';

let server;
beforeAll(async () => (server = await serve(['--simulate', 'arc'])));
afterAll(() => server.stop());

async function json(path, body) {
  const headers = { Authorization: `Bearer ${server.token}`, 'Content-Type': 'application/json' };
  const init = { method: body ? 'POST' : 'GET', headers, body: JSON.stringify(body) };
  return (await fetch(`${server.origin}/api/v1/${path}`, init)).json();
}

test('a launch with megabytes of base64 runs, and is given back as it was sent', async () => {
  const launch = {
    source: 'k.cl',
    files: { 'k.cl': 'kernel void k(global const int* x, global int* y) { y[0] = x[1000000]; }' },
    global: 1,
    args: { x: '@x.bin', y: '1' },
    data: { 'x.bin': Buffer.from(Int32Array.from({ length: 2 ** 20 }, (_, at) => 3 * at).buffer).toString('base64') },
  };
  const request = { launch, device: 'cpu', probes: false, repeats: 1 };
  const { buffers, recording } = await followJob(server.api, await json('kernels/runs', request));

  expect(buffers.y.sum).toBe(3_000_000);
  expect((await json(`recordings/${recording}/run`)).launch.data['x.bin'] === launch.data['x.bin']).toBe(true);
  launch.data['x.bin'] += '?';
  expect((await json('kernels/runs', request)).error.message).toBe('The data file "x.bin" is not in base64.');
});

test('a module of several parts is kept whole, and a shorter one of its id replaces it', async () => {
  const { id } = await server.api.call(startRecording, { command: ['app'], trace: 'sampled' });
  const kernels = [{ name: 'k', symbol: 'k', binary: 'm', device: 'gpu', addresses: [] }];
  for (const length of [3_000_001, 5]) {
    const bytes = Buffer.alloc(length, 'a module');
    await server.api.call(addModule, { id, binary: 'm', bytes, kernels });

    expect(await server.api.call(listTracedKernels, { id })).toEqual({ kernels });
    expect(bytes.equals((await server.api.call(getKernelCode, { id, kernel: 0 })).module)).toBe(true);
    expect((await json(`recordings/${id}/code/0`)).module === bytes.toString('base64')).toBe(true);
  }
});

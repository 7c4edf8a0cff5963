// Requests that compile or run a large kernel on the CPU, or read what it left.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import type * as z from 'zod';
import type { TestServer } from '../../server/testing/serve.ts';
import { compareLaunches } from '../../shared/api/compare.ts';
import { followJob, getJob, type Job } from '../../shared/api/jobs.ts';
import * as kernels from '../../shared/api/kernels.ts';
import { compileIsa, listIsaTargets, measureRoofline, modelMix } from '../../shared/api/mix.ts';
import * as recordings from '../../shared/api/recordings.ts';
import { formatBytes, formatCount } from '../../shared/base/units.ts';
import type { LaunchInput } from '../../shared/kernels/launch.ts';
import type { RunResult } from '../../shared/kernels/result.ts';
import { API_PREFIX, type Endpoint } from '../../shared/protocol/endpoint.ts';
import { ask, bytesOf, type Requests } from './client.ts';

const [THREADS, DATA_BYTES, LINES, SIDE] = [1_000_000, 128 * 2 ** 20, 20_000, 4096];
const SAXPY = readFileSync('bench/threads/saxpy.cl', 'utf8');
const PAINT = `kernel void paint(write_only image2d_t out) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(out, at, (float4)(at.x, at.y, 0, 1));
}`;
const brief = { device: 'cpu', warmup: 0, repeats: 2 };

const launchOf = (text: string, rest: Omit<LaunchInput, 'source'>): LaunchInput => ({
  ...{ source: 'kernel.cl', files: { 'kernel.cl': text } },
  ...rest,
});

const saxpy = (n: number, local: number, text = SAXPY): LaunchInput =>
  launchOf(text, { kernel: 'saxpy', global: n, local, args: { n, a: 2, x: 'n:1', y: 'n:1' } });

async function job<Schema extends z.ZodType, Result>(
  { api }: TestServer,
  endpoint: Endpoint<Schema, Job<Result>>,
  input: z.input<Schema>,
): Promise<Result> {
  return followJob(api, await api.call(endpoint, input));
}

function withManyThreads(server: TestServer): Requests {
  const { api } = server;
  let [jobId, id] = ['', ''];
  return {
    [`run ${formatCount(THREADS)} threads, with a preview and a verdict`]: async () => {
      const request = { ...brief, launch: saxpy(THREADS * 8, 8), verdict: true, preview: true };
      const started = await api.call(kernels.runKernel, request);
      const { tables, recording } = await followJob(api, started);
      assert.equal(tables[0].start.length, THREADS);
      [jobId, id] = [started.id, recording!];
    },
    'read that run as JSON': () => bytesOf(server, getJob, { id: jobId }),
    'open it in the library': async () => {
      assert((await api.call(recordings.getThreadOverview, { id })).overview);
      assert.equal((await api.call(recordings.getRecordedThreads, { id })).table.start.length, THREADS);
      await api.call(recordings.getRecordedRun, { id });
    },
  };
}

function withLargeData(server: TestServer): Requests {
  const { api } = server;
  const n = DATA_BYTES / Float32Array.BYTES_PER_ELEMENT;
  const bytes = Buffer.from(new Float32Array(n).fill(3).buffer);
  const request = (data: Uint8Array | string): z.input<typeof kernels.runRequest> => ({
    ...{ ...brief, probes: false },
    launch: { ...saxpy(n, 256), args: { n, a: 2, x: '@x.bin', y: 'n:1' }, data: { 'x.bin': data } },
  });
  async function check({ id: run }: RunResult): Promise<void> {
    const { rows } = await api.call(kernels.viewBuffer, { run, name: 'y', limit: 4096 });
    assert.deepEqual(rows[4095], [7]);
    assert((await bytesOf(server, kernels.downloadBuffer, { run, name: 'y' })) > DATA_BYTES);
  }
  return {
    [`run on a file of ${formatBytes(DATA_BYTES)}, then view and download the output`]: async () =>
      check(await job(server, kernels.runKernel, request(bytes))),
    'the same with the file in JSON, and read the kept launch in JSON': async () => {
      const response = await ask(
        server,
        `${API_PREFIX}/kernels/runs`,
        JSON.stringify(request(bytes.toString('base64'))),
      );
      const result = await followJob(api, (await response.json()) as Job<RunResult>);
      await check(result);
      assert((await bytesOf(server, recordings.getRecordedRun, { id: result.recording })) > DATA_BYTES);
    },
    [`draw an image of ${formatCount(SIDE)} pixels a side`]: async () => {
      const launch = launchOf(PAINT, { global: [SIDE, SIDE], args: { out: `${SIDE}x${SIDE}` } });
      const { id: run } = await job(server, kernels.runKernel, { ...brief, launch, probes: false });
      assert.equal((await api.call(kernels.viewImage, { run, name: 'out' })).width, 1024);
    },
  };
}

function withLongSource(server: TestServer): Requests {
  const { api } = server;
  const kernelOf = (_: unknown, id: number): string =>
    `kernel void k${id}(global uint* y) {\n  uint v = y[0];\n${`  v = v * ${2 * id + 1}u ^ v >> 7;\n`.repeat(6)}  y[0] = v;\n}\n`;
  const launch = saxpy(4096, 64, Array.from({ length: LINES / 10 }, kernelOf).join('') + SAXPY);
  const { source, files } = launch;
  return {
    [`inspect a source of ${formatCount(LINES)} lines, and show its probes`]: async () => {
      const found = await api.call(kernels.inspectSource, { source, files, device: 'cpu' });
      assert.equal(found.kernels.length, LINES / 10 + 1);
      await api.call(kernels.getGeneratedSource, { launch, device: 'cpu' });
    },
    'run it': () => job(server, kernels.runKernel, { ...brief, launch }),
    'its instruction mix': () => job(server, modelMix, { launch }),
  };
}

function withSmallKernels(server: TestServer): Requests {
  const { api } = server;
  const launch = saxpy(2 ** 16, 64);
  return {
    'the examples, the launch schema, and a kernel’s assembly': async () => {
      await api.call(kernels.listExamples, {});
      await api.call(kernels.getLaunchSchema, {});
      await api.call(listIsaTargets, {});
      await job(server, compileIsa, { source: launch.source, files: launch.files });
    },
    'a sweep, a roofline and a comparison of launches': async () => {
      await job(server, kernels.sweepKernel, { ...brief, launch, locals: [32, 64] });
      const stats = { flops: 2 ** 17, flops_fp64: 0, global_bytes_read: 2 ** 19, global_bytes_written: 2 ** 18 };
      await job(server, measureRoofline, { ...brief, launch, stats });
      const gate = { device: 'cpu', base: launch, candidate: launch, budgetSeconds: 1, retries: 0 };
      await job(server, compareLaunches, gate);
    },
  };
}

export const onKernels = (server: TestServer): Requests => ({
  ...withManyThreads(server),
  ...withLargeData(server),
  ...withLongSource(server),
  ...withSmallKernels(server),
});

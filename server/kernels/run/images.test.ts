import { describe, expect, test } from 'vitest';
import { followJob } from '../../../shared/api/jobs.ts';
import { viewBuffer, viewImage } from '../../../shared/api/kernels.ts';
import { modelMix } from '../../../shared/api/mix.ts';
import { testSimulator } from '../../devices/simulator/testing/test-simulator.ts';
import { testApp } from '../../testing/app.ts';
import { bindLaunch } from '../arguments/bind.ts';
import { describeOnIntelCpu, intelCpuEnv } from '../testing/intel-cpu.ts';
import { inspect, launchOf, run } from '../testing/launches.ts';
import { pictureOf } from './picture.ts';

const BLEND = `kernel void blend(read_only image2d_t in, write_only image2d_t out, sampler_t sampler) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(out, at, read_imagef(in, sampler, convert_float2(at) + (float2)(1.0f, 0.5f)));
}`;
const args = { in: '4x2:rgba_float:iota', out: 'global0,global1', sampler: 'linear,clamp_to_edge' };
const blend = launchOf(BLEND, { global: '4,2', args });
const pixelsOf = ({ rgba }: { rgba: string }) => [...Buffer.from(rgba, 'base64')];

test('a linear sampler blends neighbouring pixels, and the result can be drawn', async () => {
  const { api } = testApp();
  const { id, buffers, probe } = await run(api, blend);
  expect(buffers.out).toMatchObject({ changed: true, count: 8, image: { sizes: [4, 2], channelType: 'float' } });
  expect(probe.outputs.verdict).toBe('identical');
  const { columns, rows } = await api.call(viewBuffer, { run: id, name: 'out', limit: 4 });
  // Red is 0, 4, 8, 12 along the row, and the last pixel meets the edge.
  expect([columns[0], ...rows.map(([red]) => red)]).toEqual(['r', 2, 6, 10, 12]);
  expect(await api.call(viewImage, { run: id, name: 'in' })).toMatchObject({ width: 4, height: 2, low: 0, high: 30 });
});

test('the instruction mix counts a kernel with images', async () => {
  const { api } = testApp();
  const { stats } = await followJob(api, await api.call(modelMix, { launch: blend }));
  expect(stats.image_accesses).toBe(2);
});

describe('an image or sampler that cannot be right is refused', () => {
  const source = `kernel void k(read_only image2d_t in, write_only image2d_t out, sampler_t s, global int* b) {
    write_imagef(out, (int2)0, convert_float4(read_imageui(in, s, (int2)0)));
  }`;
  const good = { in: '2x2', out: '2x2', s: 'CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT', b: '1' };
  let kernels;
  const bind = async (changed: object) => {
    kernels ??= (await inspect(source)).kernels;
    return bindLaunch(
      launchOf(source, { args: { ...good, ...changed }, data: { 'a.bin': new Uint8Array(12) } }),
      kernels,
    );
  };

  test('and by default a format suits what the kernel does with it', async () => {
    const { buffers, main } = await bind({});
    expect(buffers.map(({ image }) => image?.channelType)).toEqual(['uint32', 'float', undefined]);
    expect(main.args[2]).toEqual({ sampler: { normalized: true, addressing: 'repeat', filter: 'nearest' } });
  });

  test.each([
    [{ in: '16' }, 'takes 2 sizes'],
    [{ in: '@a.bin' }, 'sizes are missing'],
    [{ in: '2x2:rgba_unorm8' }, 'as uint4'],
    [{ in: '2x2:rgb_uint8' }, 'no format "rgb_uint8"'],
    [{ in: '2x2:rgba_uint8:@a.bin' }, 'a.bin has 3 pixels'],
    [{ in: 'buffer(b)' }, 'b is a buffer'],
    [{ b: 'buffer(in)' }, 'in is an image'],
    [{ s: 'repeat' }, 'from 0 to 1'],
    [{ s: 'linear,nearest' }, 'given twice'],
    [{ s: 'cubic' }, '"cubic"'],
  ])('%j', (changed, message) => expect(bind(changed)).rejects.toThrow(message));
});

test('a picture has its channels in order, a slice of its own, and NaN in magenta', async () => {
  const bgra = await pictureOf(
    Uint8Array.of(10, 20, 30, 0),
    { sizes: [1], channels: 'bgra', channelType: 'unorm8' },
    0,
  );
  expect(pixelsOf(bgra)).toEqual([30, 20, 10, 255]);
  const bytes = new Uint8Array(Float32Array.of(9, 9, 0.2, NaN).buffer);
  const grey = await pictureOf(bytes, { sizes: [2, 1, 2], channels: 'r', channelType: 'float' }, 1);
  expect(pixelsOf(grey)).toEqual([51, 51, 51, 255, 255, 0, 255, 255]);
});

describeOnIntelCpu('a simulated GPU', () => {
  const runOn = (model) => {
    const { api } = testApp({ env: { ...testSimulator(model).env, ...intelCpuEnv } });
    return run(api, blend, { device: 0, probes: false, warmup: 0, repeats: 1 });
  };

  test('samples and writes images if it is an Arc', async () => {
    // Each channel gains 2 over the input, whose values are 0 to 31, but in the last pixel of both rows.
    expect((await runOn('arc')).buffers.out).toMatchObject({ sum: 496 + 2 * 24, min: 2, max: 31 });
  });

  test('has no images if it is a Data Center GPU Max', () => expect(runOn('max')).rejects.toThrow(/images/));
});

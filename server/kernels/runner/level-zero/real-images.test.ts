// Intel's own driver without hardware, as a GPU that has images. It checks and submits, but executes nothing.
import { expect, test } from 'vitest';
import { CHANNEL_TYPES, channelOrders } from '../../../../shared/kernels/image.ts';
import { pixelLayout } from '../../arguments/images.ts';
import { backendInProcess } from './testing/in-process.ts';

const { backend, build } = backendInProcess({
  NEOReadDebugKeys: '1',
  SetCommandStreamReceiver: '1',
  ProductFamilyOverride: 'tgllp',
});

test('the driver takes images of every format, and a sampler', async () => {
  const kernel = await build(`kernel void k(read_only image2d_t in, write_only image2d_t out, sampler_t sampler) {
    write_imagef(out, (int2)(get_global_id(0), 0), read_imagef(in, sampler, (float2)(0.5f)));
  }`);
  const sampler = { normalized: true, addressing: 'mirrored_repeat', filter: 'linear' } as const;
  const images = channelOrders.flatMap((channels) =>
    Object.keys(CHANNEL_TYPES).map((channelType) => {
      const shape = { sizes: [16, 4], channels, channelType };
      return backend().createImage(shape, 64 * pixelLayout(shape).size, 'in');
    }),
  );
  images[0].write(0, new Uint8Array(256));
  const args = [{ buffer: images[0] }, { buffer: images[1] }, { sampler }];
  expect(kernel.launch({ args, global: [16], local: [16] }).durationNs).toBeNull();
  images[0].read(0, new Uint8Array(256));
  expect(() => images[0].read(0, new Uint8Array(255))).toThrow('copied whole');
  const huge = { sizes: [2 ** 20, 1], channels: 'r', channelType: 'float' } as const;
  expect(() => backend().createImage(huge, 2 ** 22, 'in')).toThrow('allows 16384x16384');
});

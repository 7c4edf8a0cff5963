import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Raster, blend, pixelOf } from '../../ui/canvas/raster.ts';
import { NOTHING, Strip } from './strip.ts';

const [WIDTH, HEIGHT] = [6, 12];
const [WHITE, RED, BLUE] = ['#ffffff', '#ff0000', '#0000ff'].map(pixelOf);

test('a strip gives the pixels that filling each column would', () => {
  const row = fc.integer({ min: -4, max: HEIGHT + 4 });
  const stretch = fc.tuple(row, row).map((rows) => rows.sort((a, b) => a - b));
  const columns = fc.array(fc.option(stretch, { nil: [NOTHING, NOTHING] }), { minLength: WIDTH, maxLength: WIDTH });
  const raster = new Raster(WIDTH, HEIGHT);
  const strip = new Strip(new Int32Array(WIDTH).fill(WHITE));
  fc.assert(
    fc.property(columns, row, (bands, baseline) => {
      const [tops, bottoms] = [0, 1].map((edge) => Int32Array.from(bands, (band) => band[edge]));
      raster.pixels.fill(0);
      strip.begin(raster);
      strip.tint(2, 4, RED, 0.5);
      strip.paint({ tops, bottoms, baseline, color: BLUE, opacity: { band: 1, area: 0.25 } });

      const expected = raster.pixels.map((_, at) => {
        const [x, y] = [at % WIDTH, Math.floor(at / WIDTH)];
        const under = x >= 2 && x < 4 ? blend(WHITE, RED, 0.5) : WHITE;
        if (tops[x] === NOTHING) return under;
        if (y >= tops[x] && y < bottoms[x]) return BLUE;
        const inArea = y >= Math.min(tops[x], baseline) && y < Math.max(bottoms[x], baseline);
        return inArea ? blend(under, BLUE, 0.25) : under;
      });
      expect(raster.pixels).toEqual(expected);
    }),
  );
});

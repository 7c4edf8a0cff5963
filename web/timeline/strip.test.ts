import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Raster, blend, pixelOf } from '../canvas/raster.ts';
import { Strip } from './strip.ts';

const [WIDTH, HEIGHT] = [6, 12];
const [WHITE, RED, BLUE] = ['#ffffff', '#ff0000', '#0000ff'].map(pixelOf);

test('a strip gives the pixels that filling each run would, and leaves other rows alone', () => {
  const row = fc.integer({ min: -4, max: HEIGHT + 4 });
  const ascending = (count) =>
    fc.array(row, { minLength: count, maxLength: count }).map((rows) => rows.sort((a, b) => a - b));
  const raster = new Raster(WIDTH, HEIGHT);
  const strip = new Strip(raster);
  fc.assert(
    fc.property(ascending(2), fc.array(ascending(3), { minLength: WIDTH, maxLength: WIDTH }), ([top, bottom], runs) => {
      const [starts, middles, ends] = [0, 1, 2].map((edge) => Int32Array.from(runs, (edges) => edges[edge]));
      raster.pixels.fill(0);
      strip.begin(top, bottom, new Int32Array(WIDTH).fill(WHITE));
      strip.tint(2, 4, RED, 0.5);
      strip.addRuns(starts, middles, BLUE, 0.25);
      strip.addRuns(middles, ends, BLUE, 1);
      strip.paint();

      const expected = raster.pixels.map((_, at) => {
        const [x, y] = [at % WIDTH, Math.floor(at / WIDTH)];
        if (y < top || y >= bottom) return 0;
        const under = x >= 2 && x < 4 ? blend(WHITE, RED, 0.5) : WHITE;
        if (y < starts[x] || y >= ends[x]) return under;
        return y < middles[x] ? blend(under, BLUE, 0.25) : BLUE;
      });
      expect(raster.pixels).toEqual(expected);
    }),
  );
});

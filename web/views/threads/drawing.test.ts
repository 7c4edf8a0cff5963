import { describe, expect, test } from 'vitest';
import { modelOf } from '../../../shared/threads/model.ts';
import { overviewOf } from '../../../shared/threads/overview.ts';
import { tableOf } from '../../../shared/threads/testing/tables.ts';
import { Raster, pixelOf } from '../../ui/canvas/raster.ts';
import { drawLanes, drawPreview } from './draw-lanes.ts';
import { binsOf } from './histogram.ts';
import { recordAt } from './lane-layout.ts';
import { select } from './selection.ts';

const [WHITE, BLUE, RED] = ['#ffffff', '#0000ff', '#ff0000'];
const palette = { surface: WHITE, muted: '#000000', series: [BLUE, RED, '#00ff00', BLUE, BLUE, RED, BLUE, BLUE] };
const LETTERS = { [pixelOf(WHITE)]: '.', [pixelOf(BLUE)]: 'b', [pixelOf(RED)]: 'R', [pixelOf('#00ff00')]: 'g' };

const analyzed = (table, context) => modelOf({ table, context });

/** The lanes as rows of letters. A blended pixel is a question mark. */
function picture(model, width, height, scene = {}) {
  const raster = new Raster(width, height);
  const range = { start: 0, end: model.span };
  Array.from(
    drawLanes(raster, { model, range, palette, scrollTop: 0, laneHeight: height / model.lanes.count, ...scene }),
  );
  return lettersOf(raster);
}

function lettersOf({ pixels, width }) {
  const letters = Array.from(pixels, (pixel) => LETTERS[pixel] ?? '?').join('');
  return letters.match(new RegExp(`.{${width}}`, 'g'));
}

const small = analyzed(
  tableOf(
    [
      [0, 10],
      [20, 30],
      [0, 40],
      [0, 10],
    ],
    { core: [0, 0, 1, 2], group: [0, 1, 2, 3] },
  ),
  { grid: [2, 2] },
);

describe('lanes', () => {
  test('show each record where it ran, and slow ones in their own colour', () => {
    expect(picture(small, 4, 3)).toEqual(['b.b.', 'RRRR', 'b...']);
    expect(picture(small, 4, 2, { range: { start: 10, end: 30 }, laneHeight: 1 })).toEqual(['..bb', 'RRRR']);
    expect(picture(small, 4, 2, { laneHeight: 1, scrollTop: 1 })).toEqual(['RRRR', 'b...']);
  });

  test('lose no bar where a crowded lane is drawn in parts', () => {
    const model = analyzed(tableOf(Array.from({ length: 45_000 }, (_, i) => [i, i + 1])));
    expect(picture(model, 45_000, 1)).toEqual(['b'.repeat(45_000)]);
  });

  test('are previewed as they are drawn', () => {
    const rows = lettersOf(drawPreview(overviewOf(small).sketch, palette));
    expect(rows.map((row) => [100, 400, 600, 900].map((x) => row[x]).join(''))).toEqual(['b.b.', 'RRRR', 'b...']);
  });

  test('grey out what is not selected', () => {
    expect(picture(small, 4, 3, { mask: select(small, { record: 1 })!.mask })).toEqual(['?.b.', '????', '?...']);
  });

  test('keep one slow thread in sight, and under the pointer, among a thousand in its pixel row', () => {
    const core = [...Array(1000).keys()];
    const model = analyzed(
      tableOf(
        core.map((i) => [0, i === 617 ? 40 : 10]),
        { core },
      ),
    );
    expect(picture(model, 4, 1)).toEqual(['RRRR']);
    expect(lettersOf(drawPreview(overviewOf(model).sketch, palette)).filter((row) => row[100] === 'R')).toHaveLength(1);
    expect(picture(model, 4, 1, { mask: new Uint8Array(1000).fill(1) })).toEqual(['RRRR']);
    const layout = { laneHeight: 0.001, scrollTop: 0, range: { start: 0, end: 40 }, width: 400 };
    expect(recordAt(model, layout, { x: 20, y: 0.5 })).toBe(617);
  });

  test('draw a region inside its thread', () => {
    const region = {
      name: 'r',
      parent: null,
      count: Uint32Array.of(1),
      cycles: Float64Array.of(4),
      offset: Float64Array.of(2),
    };
    const rows = picture(analyzed({ ...tableOf([[0, 10]]), regions: [region] }), 10, 9)!;
    expect([rows[0], rows[7]]).toEqual(['bbbbbbbbb.', 'bbgggbbbb.']);
  });

  test('have nothing under the pointer in a gap', () => {
    const layout = { laneHeight: 20, scrollTop: 0, range: { start: 0, end: 40 }, width: 400 };
    expect([150, 250].map((x) => recordAt(small, layout, { x, y: 10 }))).toEqual([undefined, 1]);
  });
});

test.each([
  [{ core: 0 }, null, [0, 1]],
  [{ cycles: [11, 40] }, null, [2]],
  [{ columns: [1, 1], rows: [0, 1] }, null, [1, 3]],
  [{ finding: 'stragglers' }, null, [2]],
  [undefined, { start: 10, end: 25 }, [1, 2]],
  [{ core: 0 }, { start: 10, end: 25 }, [1]],
])('choosing %j during %j selects records %j', (choice, during, records) => {
  expect([...select({ ...small, findings: [{ kind: 'stragglers', groups: [2] }] }, choice, during)!.records]).toEqual(
    records,
  );
});

test.each([[[7, 7, 7]], [[100, 101, 399]], [[1, 2, 3, 1e12]]])('each of the durations %j is in one bin', (cycles) => {
  const model = analyzed(tableOf(cycles.map((length) => [0, length])));
  const bins = binsOf(model);
  for (const { from, to, count } of bins) expect(cycles.filter((c) => c >= from && c <= to)).toHaveLength(count);
  expect(bins.reduce((sum, { count }) => sum + count, 0)).toBe(cycles.length);
});

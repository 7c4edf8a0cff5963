import { expect, test } from 'vitest';
import { toggleMark } from './marks.ts';
import { fit, pan, zoom } from './viewport.ts';

const viewportAt = (start, end) => ({
  bounds: { start: 0, end: 1000 },
  minLength: 10,
  range: { start, end },
  selection: null,
  pointer: null,
});

test('zooming leaves the time under the pointer where it is', () => {
  const viewport = { ...viewportAt(200, 600), pointer: 0.25 };
  zoom(viewport, 0.5);
  expect(viewport.range).toEqual({ start: 250, end: 450 });
});

test('zooming stops at the shortest range without drifting, and at the bounds', () => {
  const viewport = viewportAt(500, 510);
  zoom(viewport, 0.5, 0);
  expect(viewport.range).toEqual({ start: 500, end: 510 });
  zoom(viewport, 1e6);
  expect(viewport.range).toEqual({ start: 0, end: 1000 });
});

test('panning past an end keeps the length', () => {
  const viewport = viewportAt(700, 900);
  pan(viewport, 2);
  expect(viewport.range).toEqual({ start: 800, end: 1000 });
});

test('an instant is fitted in the shortest range', () => {
  const viewport = viewportAt(0, 1000);
  fit(viewport, { start: 300, end: 300 });
  expect(viewport.range).toEqual({ start: 295, end: 305 });
});

test('marking a marked range unmarks it', () => {
  const marks = toggleMark([[1, 2]], { start: 10.2, end: 20.2 });
  expect(marks).toEqual([
    [1, 2],
    [10, 20],
  ]);
  expect(toggleMark(marks, { start: 10, end: 20 })).toEqual([[1, 2]]);
});

import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { SERIES_COLORS } from '../ui/canvas/palette.ts';
import { contrast, distance, visions } from './testing/vision.ts';

const OKABE_ITO = ['#000000', '#e69f00', '#56b4e9', '#009e73', '#f0e442', '#0072b2', '#d55e00', '#cc79a7'];

const [light, dark] = readFileSync(new URL('tokens.css', import.meta.url), 'utf8')
  .split("[data-theme='dark']")
  .map((css) => Object.fromEntries([...css.matchAll(/--([\w-]+): (#\w{6});/g)].map(([, name, hex]) => [name, hex])));

function closestPair(colors: string[]) {
  const pairs = colors.flatMap((one, index) => colors.slice(0, index).map((other) => [one, other]));
  return Math.min(...visions.flatMap((vision) => pairs.map(([one, other]) => distance(one, other, vision))));
}

test('the simulation confuses what people confuse', () => {
  const [red, green] = ['#d62728', '#2ca02c'];
  expect(distance(red, green, 'deuteranopia')).toBeLessThan(distance(red, green, 'typical') / 4);
  expect(contrast('#000000', '#ffffff')).toBeCloseTo(21);
});

describe.each(Object.entries({ light, dark }))('the %s theme', (_, tokens) => {
  const series = Array.from({ length: SERIES_COLORS }, (_, index) => tokens[`series-${index}`]);

  test('keeps its series at least as far apart as Okabe and Ito’s, for every kind of vision', () => {
    expect(closestPair(series)).toBeGreaterThanOrEqual(closestPair(OKABE_ITO));
  });

  test('gives every series WCAG’s contrast for graphics', () => {
    expect(series.filter((color) => contrast(color, tokens.surface) < 3)).toEqual([]);
  });

  test('gives every text WCAG’s contrast on what it may lie on', () => {
    const tones = ['accent', 'good', 'warning', 'danger'];
    const grounds = ['surface', 'background', 'hover', ...tones.map((tone) => `${tone}-soft`)];
    const pairs = [
      ...['text', 'muted', ...tones].flatMap((text) => grounds.map((ground) => [text, ground])),
      ['on-accent', 'accent'],
      ['on-accent', 'series-6'],
    ];
    expect(pairs.filter(([text, ground]) => contrast(tokens[text], tokens[ground]) < 4.5)).toEqual([]);
  });
});

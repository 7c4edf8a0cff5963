// One set of keys and gestures, run against each kind of timeline.
import type { Page } from '@playwright/test';
import type { TestServer } from '../server/testing/serve.ts';
import { getTimeline } from '../shared/api/timeline.ts';
import { expect, test } from './fixtures.ts';
import { drag, plotPoint } from './page.ts';

type Pair = [start: number, end: number];

interface Kind {
  path: string;
  /** What the URL calls the parts of the view. */
  fields: Record<'range' | 'selection' | 'marks' | 'item', string>;
  /** A stretch in the first half of the timeline, with room on both sides. */
  home: (server: TestServer) => Promise<Pair>;
  table: string;
}

async function liveHome({ api }: TestServer): Promise<Pair> {
  const index = () => api.call(getTimeline, { source: 'live' });
  await expect.poll(() => index().then(({ startNs, endNs }) => endNs - startNs)).toBeGreaterThan(1e9);
  const start = Math.round((await index()).startNs);
  return [start + 0.2e9, start + 0.4e9];
}

const TRACKS = {
  fields: { range: 'range', selection: 'selection', marks: 'marks', item: 'selection' },
  table: 'Statistics',
};
const KINDS: Record<string, Kind> = {
  'live data': { ...TRACKS, path: 'live', home: liveHome },
  'a recording': { ...TRACKS, path: 'recordings/sample-h100-heating', home: async () => [10e9, 20e9] },
  'thread lanes': {
    path: 'recordings/sample-h100-gemm',
    fields: { range: 'threadRange', selection: 'threadSpan', marks: 'threadMarks', item: 'threadChoice' },
    home: async () => [2e6, 4e6],
    table: 'Records',
  },
};

/** A step zooms by 1.25 and pans by 8 %. */
const KEYS: [keys: string[], view: Pair][] = [
  [
    ['w', '+'],
    [0.1, 0.9],
  ],
  [
    ['s', '-'],
    [-0.125, 1.125],
  ],
  [
    ['a', 'ArrowLeft'],
    [-0.08, 0.92],
  ],
  [
    ['d', 'ArrowRight'],
    [0.08, 1.08],
  ],
];
/** Longer than the page waits to write the URL. */
const SETTLE_MS = 400;

/** A timeline whose clock moves only when told to, so that a key is held for just as long as the test says. */
class Timeline {
  constructor(
    readonly page: Page,
    readonly kind: Kind,
    readonly home: Pair,
  ) {}

  /** Opens the link to the home stretch. */
  async reset(fields: Record<string, unknown> = {}) {
    const query = Object.entries({ [this.kind.fields.range]: this.home, ...fields });
    const hash = `#/${this.kind.path}?${query.map(([name, value]) => `${name}=${JSON.stringify(value)}`).join('&')}`;
    await this.page.evaluate((hash) => {
      history.replaceState(null, '', hash);
      dispatchEvent(new HashChangeEvent('hashchange'));
    }, hash);
    // The page may complete the link.
    await this.page.clock.fastForward(SETTLE_MS);
  }

  async read(part: keyof Kind['fields']) {
    await this.page.clock.fastForward(SETTLE_MS);
    const query = await this.page.evaluate(() => location.hash.split('?')[1]);
    return JSON.parse(new URLSearchParams(query).get(this.kind.fields[part]) ?? 'null');
  }

  /** In fractions of the home stretch. */
  async stretch(part: 'range' | 'selection'): Promise<Pair> {
    const [start, end] = this.home;
    return (await this.read(part))?.map((value: number) => (value - start) / (end - start));
  }

  async length() {
    const [start, end] = await this.stretch('range');
    return end - start;
  }

  shows(part: 'range' | 'selection', expected: Pair) {
    return expect.poll(() => this.stretch(part)).toEqual(expected.map((edge) => expect.closeTo(edge, 2)));
  }

  step(title: string, act: () => Promise<unknown>) {
    return test.step(title, () => this.reset().then(act));
  }
}

async function holding(page: Page, key: string, act: () => Promise<unknown>) {
  await page.keyboard.down(key);
  await act();
  await page.keyboard.up(key);
}

async function pinch(page: Page, ...spreads: Pair[]) {
  const session = await page.context().newCDPSession(page);
  for (const [index, fingers] of spreads.entries()) {
    const points = await Promise.all(fingers.map((fraction) => plotPoint(page, fraction)));
    const touchPoints = points.map(([x, y], id) => ({ x, y, id }));
    await session.send('Input.dispatchTouchEvent', { type: index === 0 ? 'touchStart' : 'touchMove', touchPoints });
  }
  await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
}

async function dragInMinimap(page: Page, from: number, to: number) {
  const { x, y, width, height } = (await page.getByTestId('minimap').boundingBox())!;
  await page.mouse.move(x + from * width, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + to * width, y + height / 2);
  await page.mouse.up();
}

async function moveByKeys(timeline: Timeline, { page } = timeline) {
  for (const [keys, view] of KEYS) {
    for (const key of keys)
      await timeline.step(key, () => page.keyboard.press(key).then(() => timeline.shows('range', view)));
  }
  await timeline.step('a held key speeds up, and stops when it is let go', async () => {
    await page.keyboard.down('w');
    await page.clock.runFor(300);
    const early = await timeline.length();
    await page.clock.runFor(300);
    await page.keyboard.up('w');
    const late = await timeline.length();
    expect(early).toBeLessThan(0.7);
    expect(late / early).toBeLessThan(early);
    await page.clock.runFor(100);
    expect(await timeline.length()).toBe(late);
  });
  await timeline.step('0 shows all', async () => {
    await page.keyboard.press('0');
    expect(await timeline.read('range')).toBeNull();
  });
}

async function moveByPointer(timeline: Timeline, { page } = timeline) {
  await timeline.step('W and Ctrl+wheel zoom at the pointer', async () => {
    await page.mouse.move(...(await plotPoint(page, 0.25)));
    await page.keyboard.press('w');
    await timeline.shows('range', [0.05, 0.85]);
    await holding(page, 'Control', () => page.mouse.wheel(0, -120));
    await expect.poll(() => timeline.length()).toBeLessThan(0.7);
    const [start, end] = await timeline.stretch('range');
    expect(start + 0.25 * (end - start)).toBeCloseTo(0.25, 2);
  });
  await timeline.step('Shift+drag and a sideways wheel pan', async () => {
    await holding(page, 'Shift', () => drag(page, 0.6, 0.5));
    await timeline.shows('range', [0.1, 1.1]);
    await page.mouse.wheel((await page.getByTestId('plot').boundingBox())!.width / 10, 0);
    await timeline.shows('range', [0.2, 1.2]);
  });
  await timeline.step('a pinch keeps what is under the fingers there', async () => {
    await pinch(page, [0.4, 0.6], [0.35, 0.65], [0.3, 0.7]);
    await timeline.shows('range', [0.25, 0.75]);
  });
  // Live data may grow between the two drags, and carry the window from under the pointer.
  await expect(() =>
    timeline.step('a drag in the overview sets the view, and one inside its window moves it', async () => {
      await dragInMinimap(page, 0.9, 0.6);
      const [start, end] = await timeline.stretch('range');
      expect(start).toBeGreaterThan(1);
      await dragInMinimap(page, 0.65, 0.55);
      expect((await timeline.stretch('range'))[0]).toBeLessThan(start);
      expect(await timeline.length()).toBeCloseTo(end - start, 4);
    }),
  ).toPass({ timeout: 90_000 });
}

async function select(timeline: Timeline, { page, kind, home } = timeline) {
  await timeline.step('a drag selects, an edge moves, M marks, F fits and Esc clears', async () => {
    await drag(page, 0.2, 0.4);
    await timeline.shows('selection', [0.2, 0.4]);
    await drag(page, 0.4, 0.6);
    await timeline.shows('selection', [0.2, 0.6]);
    await page.keyboard.press('m');
    expect(await timeline.read('marks')).toEqual([await timeline.read('selection')]);
    await page.keyboard.press('f');
    await timeline.shows('range', [0.18, 0.62]);
    await page.keyboard.press('Escape');
    expect(await timeline.read('selection')).toBeNull();
  });
  await timeline.step('a double click fits the selection', async () => {
    await drag(page, 0.2, 0.6);
    await page.mouse.dblclick(...(await plotPoint(page, 0.4)));
    await timeline.shows('range', [0.18, 0.62]);
  });
  await test.step('the full stop and the comma step from item to item', async () => {
    const marks = [1000, 3000].map((offset) => [home[0] + offset, home[0] + offset + 1000]);
    await timeline.reset({ [kind.fields.marks]: marks });
    const items = [];
    for (const key of ['.', '.', ',']) items.push(await page.keyboard.press(key).then(() => timeline.read('item')));
    expect(items[1]).not.toEqual(items[0]);
    expect(items[2]).toEqual(items[0]);
  });
  await timeline.step('T shows the table', async () => {
    await page.keyboard.press('t');
    await expect(page.getByRole('table', { name: kind.table })).toBeVisible();
  });
}

test.use({ hasTouch: true });

for (const [name, kind] of Object.entries(KINDS)) {
  test(`the keys and gestures work on ${name}`, async ({ page, startServer }) => {
    const server = await startServer(kind.path === 'live' ? ['--simulate', 'arc'] : []);
    const timeline = new Timeline(page, kind, await kind.home(server));
    await page.clock.install({ time: 0 });
    await page.goto(`${server.url}#/${kind.path}`);
    const histogram = page.getByRole('img', { name: 'Histogram' });
    await expect(page.getByTestId('value').filter({ hasText: /\d/ }).or(histogram).first()).toBeVisible();
    // This clock can outrun the server, and the notice of its silence would move the plot.
    await page.addStyleTag({ content: 'main > [role=alert] { display: none }' });
    await page.clock.pauseAt(3_600_000);

    await moveByKeys(timeline);
    await moveByPointer(timeline);
    await select(timeline);
  });
}

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { metricsOf } from './catalogue.ts';
import { formatEvent, parseEvent } from './event.ts';
import { planEvents } from './planner.ts';
import { Selection } from './selection.ts';
import { catalogueOf } from './testing/catalogues.ts';

const sketches = [
  { name: 'Render', metrics: ['GpuTime', 'EuActive', 'Pixels'] },
  { name: 'ComputeBasic', metrics: ['GpuTime', 'EuActive', 'Threads'] },
  { name: 'Memory', metrics: ['GpuTime', 'Reads', 'Threads'] },
  { name: 'Media', metrics: ['Frames'], domain: 2 },
  { name: 'EuStallSampling', metrics: ['IP', 'SendStall'], domain: 100, source: 'eu-stall' },
  { name: 'PipelineStats', metrics: ['Vertices'], sampling: 'event' as const },
];
const single = catalogueOf(sketches);
const cards = [0, 1].map((deviceIndex) => catalogueOf(sketches, { tiles: 2, deviceIndex }));
const groupNames = (plan) => plan.passes.map((pass) => pass.groups.map(({ name }) => name));

describe('events', () => {
  test('are read in PAPI’s form', () => {
    expect(parseEvent(' intel_gpu:::ComputeBasic.GpuTime:tile=1:device=2 ')).toEqual({
      group: 'ComputeBasic',
      name: 'GpuTime',
      device: 2,
      tile: 1,
    });
    expect(formatEvent(parseEvent('intel_gpu:::A.b:tile=1:device=0'))).toBe('A.b:device=0:tile=1');
  });

  test.each([
    ['', 'a name is missing'],
    ['A.', 'a name is missing'],
    ['cuda:::A', 'the only component is intel_gpu'],
    ['A:core=1', 'not "core"'],
    ['A:tile=-1', 'tile needs a whole number'],
    ['A:device', 'device needs a whole number'],
    ['A:tile=0:tile=1', 'two tiles'],
  ])('"%s" is refused', (text, cause) => expect(() => parseEvent(text)).toThrow(cause));

  test.each([
    ['EuActiv', 'Did you mean EuActive?'],
    ['XVE_ACTIVE', 'Did you mean EuActive?'],
    ['Memry.Reads', 'no group "Memry". Did you mean Memory?'],
    ['Memory.Pixels', 'Did you mean Render.Pixels?'],
    ['Reads:tile=1', 'has only tile 0'],
    ['Reads:device=3', 'The devices with counters are: 0 (Test GPU)'],
    ['Vertices', 'only queried around a kernel'],
  ])('"%s" is explained', (event, message) => {
    expect(() => planEvents([single], [event], { sampling: 'time' })).toThrow(message);
  });
});

describe('a plan', () => {
  test('ignores duplicates and case, and prefers ComputeBasic', () => {
    const plan = planEvents([single], ['EuActive', 'intel_gpu:::euactive', 'EuActive:tile=0:device=0', 'GpuTime']);
    expect(plan).toMatchObject({ compatible: true, conflicts: [], explanation: null, proven: true });
    expect(plan.passes[0].groups).toMatchObject([
      { name: 'ComputeBasic', metrics: ['EuActive', 'GpuTime'], tile: null },
    ]);
  });

  test('takes a preset in any case', () => {
    expect(planEvents([single], ['Overview'])).toEqual(planEvents([single], ['overview']));
  });

  test('names a conflict of three in which every two fit', () => {
    const triangle = catalogueOf(['ab', 'bc', 'ca'].map((name) => ({ name, metrics: [...name, 'time'] })));
    expect(planEvents([triangle], ['time', 'a', 'b', 'c'])).toMatchObject({
      conflicts: ['a', 'b', 'c'],
      explanation:
        'a is in ab and ca; b is in ab and bc; c is in bc and ca. These groups share domain 1, which counts one group at a time.',
    });
  });

  test('pairs a counter group with stall sampling, but not with another domain of its source', () => {
    expect(groupNames(planEvents([single], ['Memory', 'SendStall']))).toEqual([['Memory', 'EuStallSampling']]);
    expect(planEvents([single], ['Reads', 'Frames']).explanation).toContain('domains 1 and 2 of one source');
  });

  test('sets a tile against its own card only', () => {
    const fits = (...events) => planEvents(cards, events).compatible;
    expect(fits('Pixels:tile=0', 'Reads:tile=1')).toBe(true);
    expect(fits('Pixels:tile=0', 'Reads:device=1')).toBe(true);
    expect(fits('Pixels:tile=0', 'Reads:tile=0')).toBe(false);
    expect(fits('Pixels:tile=0', 'Reads')).toBe(false);
  });

  test('turns to queries for what cannot be streamed', () => {
    expect(planEvents([single], ['Vertices']).sampling).toBe('event');
  });

  test('fits around what others hold', () => {
    expect(groupNames(planEvents([single], ['Threads'], { held: ['Memory', 'EuStallSampling'] }))).toEqual([
      ['Memory'],
    ]);
    expect(planEvents([single], ['Pixels'], { held: ['Memory'] }).conflicts).toEqual(['Pixels', 'Memory']);
  });

  test('takes two passes where the largest group first takes three', () => {
    const trap = catalogueOf([
      { name: 'Large', metrics: [...'abde'] },
      { name: 'Left', metrics: [...'abc'] },
      { name: 'Right', metrics: [...'def'] },
    ]);
    expect(groupNames(planEvents([trap], [...'abcdef']))).toEqual([['Left'], ['Right']]);
  });

  test('still covers everything past its budget, and says that it is not proven', () => {
    // The seven lines of the Fano plane: no two are disjoint, and covering its points takes three.
    const fano = catalogueOf(
      ['abc', 'ade', 'afg', 'bdf', 'beg', 'cdg', 'cef'].map((name) => ({ name, metrics: [...name] })),
    );
    const hurried = planEvents([fano], [...'abcdefg'], { searchSteps: 0 });
    expect(hurried.proven).toBe(false);
    expect(hurried.passes.flatMap(({ groups }) => groups[0].metrics).sort()).toEqual([...'abcdefg']);
    expect(planEvents([fano], [...'abcdefg'])).toMatchObject({ proven: true, passes: { length: 3 } });
  });
});

describe('against brute force', () => {
  const letters = [...'abcdefg'];
  const group = fc.record({
    metrics: fc.uniqueArray(fc.constantFrom(...letters), { minLength: 1, maxLength: 3 }),
    slot: fc.constantFrom(0, 0, 0, 1),
  });
  const request = fc
    .record({
      groups: fc.array(group, { minLength: 3, maxLength: 8 }),
      picks: fc.array(
        fc.record({ name: fc.constantFrom(...letters), tile: fc.constantFrom(undefined, undefined, 0, 1) }),
        {
          minLength: 3,
          maxLength: 8,
        },
      ),
    })
    .map(({ groups, picks }) => ({
      groups,
      catalogue: catalogueOf(
        groups.map(({ metrics, slot }, number) => ({ name: `G${number}`, metrics, domain: slot, source: `s${slot}` })),
        { tiles: 2 },
      ),
      events: [...new Set(picks.filter(({ name }) => groups.some((g) => g.metrics.includes(name))).map(formatEvent))],
    }))
    .filter(({ events }) => events.length > 0);

  /** For every way to fill both slots of both tiles, the events that it gives, as a bit mask. */
  function everyPass(groups, events) {
    const [first, second] = [0, 1].map((slot) => {
      const options = [null, ...groups.filter((group) => group.slot === slot)];
      return options.flatMap((tile0) => options.map((tile1) => [tile0, tile1]));
    });
    const gives = (tiles, { name, tile }) =>
      tile === undefined
        ? tiles[0] === tiles[1] && tiles[0]?.metrics.includes(name)
        : tiles[tile]?.metrics.includes(name);
    const mask = (tiles) =>
      events.reduce((bits, event, bit) => bits | (gives(tiles, parseEvent(event)) ? 1 << bit : 0), 0);
    return [...new Set(first.map(mask).flatMap((a) => second.map(mask).map((b) => a | b)))];
  }

  function fewestPasses(groups, events) {
    const passes = everyPass(groups, events);
    let reached = [0];
    for (let count = 0; ; count++) {
      if (reached.includes(2 ** events.length - 1)) return count;
      reached = [...new Set(reached.flatMap((bits) => passes.map((pass) => bits | pass)))];
    }
  }

  test('the passes are the fewest, each fits, and together they give every event', () => {
    fc.assert(
      fc.property(request, ({ groups, catalogue, events }) => {
        const plan = planEvents([catalogue], events);
        expect(plan.passes.length).toBe(fewestPasses(groups, events));
        expect(plan.proven).toBe(true);
        for (const pass of plan.passes) {
          const lanes = pass.groups.flatMap(({ source, tile }) =>
            (tile === null ? [0, 1] : [tile]).map((t) => source + t),
          );
          expect(new Set(lanes).size).toBe(lanes.length);
          expect(planEvents([catalogue], pass.events).compatible).toBe(true);
        }
        const planned = plan.passes.flatMap((pass) => pass.groups);
        for (const { name, tile = null } of events.map(parseEvent)) {
          const home = planned.find((group) => group.metrics.includes(name) && [null, tile].includes(group.tile));
          const held = metricsOf(
            catalogue,
            catalogue.groups.find((group) => group.name === home?.name),
          );
          expect(held.map((metric) => metric.name)).toContain(name);
        }
      }),
      { numRuns: 400 },
    );
  });

  test('the conflict is a smallest one', () => {
    fc.assert(
      fc.property(request, ({ groups, catalogue, events }) => {
        const passes = everyPass(groups, events);
        const fits = (bits) => passes.some((pass) => (pass & bits) === bits);
        const sizes = [...Array(2 ** events.length).keys()]
          .filter((bits) => !fits(bits))
          .map((bits) => bits.toString(2).replaceAll('0', '').length);
        const { conflicts } = planEvents([catalogue], events);
        expect(conflicts.length).toBe(sizes.length > 0 ? Math.min(...sizes) : 0);
        expect(fits(conflicts.reduce((bits, event) => bits | (1 << events.indexOf(event)), 0))).toBe(
          sizes.length === 0,
        );
      }),
      { numRuns: 300 },
    );
  });

  test('the picker’s price is what the click then costs', () => {
    fc.assert(
      fc.property(request, ({ groups, catalogue, events }) => {
        const [candidate, ...selected] = events;
        const extraPasses = fewestPasses(groups, events) - Math.max(1, fewestPasses(groups, selected));
        expect(new Selection(catalogue, selected).costOf(candidate)).toMatchObject(
          extraPasses === 0 ? { cost: 'free' } : { cost: 'pass', extraPasses },
        );
      }),
      { numRuns: 200 },
    );
  });
});

test('the picker says why a pick costs a pass', () => {
  const selection = new Selection(single, ['GpuTime', 'Pixels']);
  expect(selection.costOf('Pixels')).toEqual({ cost: 'selected' });
  expect(selection.costOf('Vertices').cost).toBe('unavailable');
  expect(selection.costOf('Reads')).toMatchObject({
    conflicts: ['Pixels'],
    reason: expect.stringContaining('Reads is only in Memory; Pixels is only in Render.'),
  });
});

import { expect, test } from 'vitest';
import { otherShifts, quickestIn, slowInEveryOrder, suspectsIn } from './reordering.ts';
import { analyseThreads } from './summary.ts';
import { seededRandom, tableOf } from './testing/tables.ts';

const GROUPS = 400;
const all = [...Array(GROUPS).keys()];

/** As an H200 runs even work: the first wave's earliest turns are quick, and its latest slow. */
const costOfTurn = (turn) => (turn < 20 ? 0.3 : turn >= 75 && turn < 100 ? 1.9 : 1);

function analyse(work, unit = 100_000) {
  const orders = [[0], ...otherShifts([GROUPS])].map(([shift]) => {
    const rows = all.map((id) => [0, Math.round(unit * work(id) * costOfTurn((id - shift + GROUPS) % GROUPS))]);
    const table = tableOf(rows, { group: all });
    return { shifts: [shift], table, cycles: quickestIn([table], GROUPS) };
  });
  const { table } = orders[0];
  const { suspects } = suspectsIn([table], GROUPS);
  expect(suspects).toEqual(analyseThreads(table).findings[0].groups);
  const reordering = { orders: 3, stillSlow: slowInEveryOrder(suspects, [GROUPS], orders) };
  return { suspects, table, findings: analyseThreads(table, { reordering }).findings };
}

test('work-groups that are slow only for their turn are no stragglers', () => {
  const { suspects, findings } = analyse(() => 1);
  expect([suspects, findings]).toEqual([all.slice(75, 100), []]);
});

test('one with more work stays a straggler, in a slow turn or in a quick one', () => {
  // In the second order, 205 has a quick turn and takes less than the median.
  const { findings } = analyse((id) => (id === 80 || id === 205 ? 3 : 1));
  expect(findings).toMatchObject([{ kind: 'stragglers', groups: [80, 205], confirmed: true }]);
});

test.each([1, 2])('where times scatter widely, chance makes none among hundreds of suspects (seed %i)', (seed) => {
  const [random, group] = [seededRandom(seed), [...Array(4096).keys()]];
  const planted = [900, 3001];
  // Waiting for memory takes from 0.4 to 2.7 times as long, and 500 turns of the first wave are held back.
  const orders = [[0], ...otherShifts([group.length])].map(([shift]) => {
    const cycles = (id) => {
      const turn = (id - shift + group.length) % group.length;
      const wait = turn >= 500 && turn < 1000 ? 5 : 1;
      return Math.round(60_000 * (planted.includes(id) ? 20 : 1) * wait * Math.exp(2 * random() - 1));
    };
    const launch = () =>
      tableOf(
        group.map((id) => [0, cycles(id)]),
        { group },
      );
    return { shifts: [shift], cycles: quickestIn([launch(), launch(), launch()], group.length) };
  });
  expect(slowInEveryOrder([...group.slice(500, 1000), 3001], [group.length], orders)).toEqual(planted);
});

test('a few cache misses do not make one', () => {
  expect(analyse((id) => (id === 300 ? 3 : 1), 700).findings).toEqual([]);
});

test('if no other order could be tried, they are unconfirmed', () => {
  const { table } = analyse(() => 1);
  expect(analyseThreads(table, { reordering: { untried: 'why' } }, [table]).findings).toMatchObject([
    { confirmed: false, message: expect.stringContaining('(unconfirmed: why)') },
  ]);
});

test.each([
  ['a stride that divides the grid', [1000], (x) => x % 10 === 3],
  ['the diagonal', [20, 20], (x, y) => x === y],
  ['every tenth row', [4, 100], (x, y) => y % 10 === 0],
])('%s is slow in every order', (_, grid, isSlow) => {
  const group = [...Array(grid[0] * (grid[1] ?? 1)).keys()];
  const slow = group.filter((id) => isSlow(id % grid[0], Math.floor(id / grid[0])));
  const tables = [
    tableOf(
      group.map((id) => [0, slow.includes(id) ? 400_000 : 100_000]),
      { group },
    ),
  ];
  const orders = [grid.map(() => 0), ...otherShifts(grid)].map((shifts) => ({
    shifts,
    cycles: quickestIn(tables, group.length),
  }));
  // The others may have gone unsuspected for their quick turns.
  const half = slow.slice(slow.length / 2);
  expect(slowInEveryOrder(half, grid, orders)).toEqual(half);
});

import { coordinates } from '../groups.ts';

/** What a set of work-groups has in common. */
export interface Pattern {
  kind: 'edge' | 'plane' | 'diagonal' | 'range' | 'stride';
  /** To follow "They are". */
  description: string;
}

/** A pattern must hold this share of the set, and the set this share of the pattern, so one odd group hides nothing. */
const AGREEMENT = 0.85;
const AXES = ['x', 'y', 'z'];

/** `ids` are ascending, and `total` is how many work-groups there are. */
export function patternOf(ids: number[], total: number, grid: number[] = []): Pattern | null {
  if (grid.filter((size) => size > 1).length > 1) {
    const points = ids.map((id) => coordinates(id, grid));
    const inGrid = planes(points, grid, total) ?? diagonal(points, grid);
    if (inGrid) return inGrid;
  }
  return range(ids, total) ?? stride(ids, total);
}

const agrees = (common: number, ...sizes: number[]): boolean => sizes.every((size) => common >= AGREEMENT * size);

/** Whole rows, columns or layers. */
function planes(points: number[][], grid: number[], total: number): Pattern | null {
  const full = grid.map((size, axis) => {
    const counts = new Uint32Array(size);
    for (const point of points) counts[point[axis]]++;
    return new Set([...counts.keys()].filter((at) => size > 1 && agrees(counts[at], total / size)));
  });
  const covered = points.filter((point) => point.some((at, axis) => full[axis].has(at))).length;
  const found = full.flatMap((positions, axis) => [...positions].map((at) => ({ axis, at })));
  if (!agrees(covered, points.length) || found.length > 2 * grid.length) return null;

  const where = found.map(({ axis, at }) => `${AXES[axis]} = ${at}`).join(' and ');
  return found.every(({ axis, at }) => at === 0 || at === grid[axis] - 1)
    ? { kind: 'edge', description: `on the edge of the NDRange, at ${where}` }
    : { kind: 'plane', description: `those at ${where}` };
}

function diagonal(points: number[][], [width, height, depth = 1]: number[]): Pattern | null {
  const on = points.filter(([x, y]) => x === y).length;
  const isDiagonal = on > 2 && agrees(on, points.length, Math.min(width, height) * depth);
  return isDiagonal ? { kind: 'diagonal', description: 'on the diagonal, x = y' } : null;
}

function range(ids: number[], total: number): Pattern | null {
  const [first, last] = [ids[0], ids[ids.length - 1]];
  if (!agrees(ids.length, last - first + 1)) return null;
  if (last === total - 1) return { kind: 'edge', description: 'on the edge of the NDRange, at its end' };
  if (first === 0) return { kind: 'edge', description: 'on the edge of the NDRange, at its start' };
  return ids.length > 1 ? { kind: 'range', description: `the range from ${first} to ${last}` } : null;
}

function stride(ids: number[], total: number): Pattern | null {
  if (ids.length < 3) return null;
  const [step] = commonest(ids.slice(1).map((id, k) => id - ids[k]));
  const [offset, on] = commonest(ids.map((id) => id % step));
  if (step === 1 || !agrees(on, ids.length, Math.ceil((total - offset) / step))) return null;
  return { kind: 'stride', description: `a stride of ${step} apart (id % ${step} = ${offset})` };
}

function commonest(values: number[]): [value: number, count: number] {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].reduce((best, entry) => (entry[1] > best[1] ? entry : best));
}

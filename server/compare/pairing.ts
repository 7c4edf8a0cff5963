import { group as groupBy } from 'd3-array';
import type { Pair } from '../../shared/compare/comparison.ts';

/** unitrace ends a name with how it was compiled and launched, as in `gemm[SIMD16 {4; 1; 1} {8; 1; 1}]`. */
const withoutShape = (name: string): string => name.replace(/\[SIMD[^[\]]*\]$/, '');

function byPlainName(names: string[], taken: Set<string>): Map<string, string[]> {
  return groupBy(
    names.filter((name) => !taken.has(name)),
    withoutShape,
  );
}

/** Kernels of one name are a pair. So are two whose names differ in their shape, where that leaves no choice. */
export function pairNames({ base, candidate }: Pair<string[]>): Pair<string>[] {
  const known = new Set(base);
  const common = new Set(candidate.filter((name) => known.has(name)));
  const earlier = byPlainName(base, common);
  const reshaped = [...byPlainName(candidate, common)].flatMap(([plain, names]) => {
    const others = earlier.get(plain);
    return names.length === 1 && others?.length === 1 ? [{ base: others[0], candidate: names[0] }] : [];
  });
  return [...[...common].map((name) => ({ base: name, candidate: name })), ...reshaped];
}

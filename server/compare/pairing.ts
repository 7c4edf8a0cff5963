import { group as groupBy } from 'd3-array';
import type { Pair } from '../../shared/compare/comparison.ts';
import { withoutShape } from '../../shared/recordings/kernel-verdicts.ts';

/** A tile size is often a template's argument, so tuning a kernel changes the numbers in its name. */
const withoutNumbers = (name: string): string =>
  name.includes('<') ? withoutShape(name).replace(/\b\d+\b/g, '') : name;

/** Kernels of one name are a pair. So are two that differ only in shape or in a template's numbers, where that leaves no choice. */
export function pairNames({ base, candidate }: Pair<string[]>): Pair<string>[] {
  const pairs: Pair<string>[] = [];
  const rest = { base: new Set(base), candidate: new Set(candidate) };
  for (const keyOf of [(name: string) => name, withoutShape, withoutNumbers]) {
    const earlier = groupBy(rest.base, keyOf);
    for (const [key, names] of groupBy(rest.candidate, keyOf)) {
      const others = earlier.get(key);
      if (names.length !== 1 || others?.length !== 1) continue;
      pairs.push({ base: others[0], candidate: names[0] });
      rest.base.delete(others[0]);
      rest.candidate.delete(names[0]);
    }
  }
  return pairs;
}

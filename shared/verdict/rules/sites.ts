// How findings name the places that they blame.
import { formatNumber } from '../../base/units.ts';
import { listed } from '../../base/words.ts';
import type { Access, Site } from '../executed.ts';
import type { Found } from './rule.ts';

export const NEEDS_MIX = 'the instruction mix';

/** The costliest first. */
export const ranked = <Item>(items: Item[], cost: (item: Item) => number): Item[] =>
  items.filter((item) => cost(item) > 0).sort((a, b) => cost(b) - cost(a));

export function blaming(places: (Partial<Site> & { line: number })[]): Required<Pick<Found, 'sites' | 'lines'>> {
  const sites = places
    .filter(({ line }) => line > 0)
    .map(({ line, column = 0, direction, space, buffer, strideBytes, elementBytes }) => {
      return { line, column, direction, space, buffer, strideBytes, elementBytes };
    });
  return { sites, lines: [...new Set(sites.map(({ line }) => line))] };
}

/** Line 0 is in a header. */
export const atLine = ({ line }: { line: number }): string => (line > 0 ? ` at line ${line}` : '');

export const named = (access: Access): string => `${access.direction} of ${access.buffer}${atLine(access)}`;

/** A sentence on all but the first. */
export function likewise(accesses: Access[]): string {
  const [, ...others] = new Set(accesses.map(named));
  return others.length > 0 ? ` The same goes for the ${listed(others, 'and', 3)}.` : '';
}

export const perIssue = (count: number, { issues }: { issues: number }): string => formatNumber(count / issues, 3);

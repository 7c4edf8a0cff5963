import { matchesPattern } from '../base/patterns.ts';
import type { Catalogue, Metric, MetricGroup, Sampling } from './catalogue.ts';
import { nearMatches, plainName } from './near-matches.ts';

export interface FoundMetric {
  metric: Metric;
  /** The names of the groups that hold it. */
  groups: string[];
  samplings: Sampling[];
}

/** The best matches come first. */
export interface SearchResult {
  groups: MetricGroup[];
  metrics: FoundMetric[];
  /** Names near the query, when nothing matches it. */
  suggestions: string[];
}

interface Entry<Item> {
  item: Item;
  name: string;
  plain: string;
  /** Name, description and the rest, in lower case. */
  text: string;
}

interface SearchIndex {
  groups: Entry<MetricGroup>[];
  metrics: Entry<FoundMetric>[];
}

function entry<Item>(item: Item, name: string, ...about: string[]): Entry<Item> {
  return { item, name, plain: plainName(name), text: [name, ...about].join('\n').toLowerCase() };
}

function buildIndex(catalogue: Catalogue, sampling?: Sampling): SearchIndex {
  const groups = catalogue.groups.filter((group) => sampling === undefined || group.sampling === sampling);
  const found = new Map<string, { metric: Metric; homes: Set<string>; modes: Set<Sampling> }>();
  for (const group of groups) {
    for (const position of group.metrics) {
      const metric = catalogue.metrics[position];
      const seen = found.get(metric.name) ?? { metric, homes: new Set(), modes: new Set() };
      seen.homes.add(group.name);
      seen.modes.add(group.sampling);
      found.set(metric.name, seen);
    }
  }
  return {
    groups: groups.map((group) => entry(group, group.name, group.description)),
    metrics: [...found.values()].map(({ metric, homes, modes }) =>
      entry({ metric, groups: [...homes], samplings: [...modes] }, metric.name, metric.description, metric.component),
    ),
  };
}

const indexes = new WeakMap<Catalogue, Partial<Record<Sampling | 'both', SearchIndex>>>();

/** Lower is better; undefined is no match. */
type Ranking = (entry: Entry<unknown>) => number | undefined;

function patternRanking(pattern: string): Ranking {
  return ({ name }) => (matchesPattern(pattern, name) ? 0 : undefined);
}

function wordRanking(query: string): Ranking {
  const words = query.toLowerCase().split(/\s+/);
  const whole = plainName(query);
  const plainWords = words.map(plainName);
  return ({ plain, text }) => {
    if (whole !== '') {
      if (plain.startsWith(whole)) return plain === whole ? 0 : 1;
      if (plainWords.every((word) => plain.includes(word))) return 2;
    }
    return words.every((word) => text.includes(word)) ? 3 : undefined;
  };
}

function ranked<Item>(entries: Entry<Item>[], ranking: Ranking): Item[] {
  const ranks: Item[][] = [];
  for (const entry of entries) {
    const rank = ranking(entry);
    if (rank !== undefined) (ranks[rank] ??= []).push(entry.item);
  }
  return ranks.flat();
}

/**
 * Finds groups and metrics that have every word of the query in their name or description, or whose name fits a
 * pattern with `*`. An empty query finds all.
 */
export function searchCatalogue(
  catalogue: Catalogue,
  query: string,
  { sampling }: { sampling?: Sampling } = {},
): SearchResult {
  const built = indexes.get(catalogue) ?? {};
  indexes.set(catalogue, built);
  const index = (built[sampling ?? 'both'] ??= buildIndex(catalogue, sampling));

  const ranking = query.includes('*') ? patternRanking(query.trim()) : wordRanking(query.trim());
  const groups = ranked(index.groups, ranking);
  const metrics = ranked(index.metrics, ranking);
  const names = (): string[] => [...index.metrics, ...index.groups].map(({ name }) => name);
  return { groups, metrics, suggestions: groups.length + metrics.length > 0 ? [] : nearMatches(query, names()) };
}

import { metricsOf, type Catalogue, type Metric, type MetricGroup, type Sampling } from './catalogue.ts';
import { presetsOf, type Preset } from './presets.ts';
import { searchCatalogue } from './search.ts';

export interface MetricListing {
  /** A name with both samplings comes twice, since their metrics differ. */
  groups: (Omit<MetricGroup, 'metrics'> & { metrics: string[] })[];
  metrics: (Metric & { groups: string[]; samplings: Sampling[] })[];
  presets: Preset[];
  /** Names near the pattern, when nothing matches it. */
  suggestions: string[];
}

/** What matches a pattern. A group's own name also brings its metrics. */
export function listingOf(catalogue: Catalogue, pattern: string, sampling?: Sampling): MetricListing {
  const found = searchCatalogue(catalogue, pattern, { sampling });
  const named = found.groups.find(({ name }) => name.toLowerCase() === pattern.trim().toLowerCase());
  const members = named
    ? searchCatalogue(catalogue, '', { sampling }).metrics.filter(({ groups }) => groups.includes(named.name))
    : [];
  return {
    groups: found.groups.map((group) => ({ ...group, metrics: metricsOf(catalogue, group).map(({ name }) => name) })),
    metrics: [...new Set([...members, ...found.metrics])].map(({ metric, ...where }) => ({ ...metric, ...where })),
    presets: presetsOf(catalogue, sampling),
    suggestions: found.suggestions,
  };
}

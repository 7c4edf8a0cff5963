import { groupBy } from '../../shared/group-by.ts';
import {
  metricsOf,
  type Catalogue,
  type Metric,
  type MetricGroup,
  type Sampling,
} from '../../shared/metrics/catalogue.ts';
import type { Plan } from '../../shared/metrics/plan.ts';
import { presetsOf, type Preset } from '../../shared/metrics/presets.ts';
import { searchCatalogue } from '../../shared/metrics/search.ts';
import { plural } from '../../shared/units.ts';
import { listed } from '../../shared/words.ts';
import { formatTable, printable } from './text.ts';

export interface MetricListing {
  device: { name: string; uuid: string; index: number; tiles: number; simulated: boolean };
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
  const { deviceName: name, device: uuid, deviceIndex: index, tiles, provenance } = catalogue;
  return {
    device: { name, uuid, index, tiles, simulated: provenance === 'simulated' },
    groups: found.groups.map((group) => ({ ...group, metrics: metricsOf(catalogue, group).map(({ name }) => name) })),
    metrics: [...new Set([...members, ...found.metrics])].map(({ metric, ...where }) => ({ ...metric, ...where })),
    presets: presetsOf(catalogue, sampling),
    suggestions: found.suggestions,
  };
}

function groupTable(groups: MetricListing['groups']): string {
  const byName = groupBy(groups, ({ name }) => name);
  const rows = [...byName].map(([name, modes]) => [
    name,
    modes.map(({ sampling }) => sampling).join(' '),
    modes[0].domain,
    modes[0].metrics.length,
    modes[0].description,
  ]);
  return formatTable(['Group', 'Sampling', 'Domain', 'Metrics', 'Description'], rows, [2, 3]);
}

function metricTable(metrics: MetricListing['metrics']): string {
  const rows = metrics.map(({ name, unit, type, aggregation, samplings, groups, description }) => [
    name,
    unit,
    type,
    aggregation,
    samplings.join(' '),
    listed(groups, 'and', 2),
    description,
  ]);
  return formatTable(['Metric', 'Unit', 'Type', 'Over time', 'Sampling', 'Groups', 'Description'], rows);
}

export function describeListing(
  { device, groups, metrics, presets, suggestions }: MetricListing,
  pattern: string,
): string {
  const title = device.simulated && !/simulated/i.test(device.name) ? `${device.name} (simulated)` : device.name;
  const parts = [title];
  if (groups.length > 0) parts.push(groupTable(groups));
  if (pattern.trim() === '') {
    if (presets.length > 0) parts.push(`Presets: ${presets.map(({ id }) => id).join(', ')}`);
    parts.push(`${plural(metrics.length, 'metric', 'metrics')}. Give a group, some words or '*' to list them.`);
  } else if (metrics.length > 0) {
    parts.push(metricTable(metrics));
  } else if (groups.length === 0) {
    const hint = suggestions.length > 0 ? ` Did you mean ${listed(suggestions, 'or', 5)}?` : '';
    parts.push(`Nothing matches "${pattern}".${hint}`);
  }
  return printable(parts.join('\n\n'));
}

export function describePlan({ compatible, passes, conflicts, explanation, proven, sampling }: Plan): string {
  const rows = passes.flatMap(({ groups }, pass) =>
    groups.map(({ name, deviceIndex, tile, metrics }) => [
      pass + 1,
      deviceIndex,
      tile ?? 'all',
      name,
      metrics.join(', '),
    ]),
  );
  const fewest = proven ? 'which is the fewest' : 'not proven to be the fewest: the search reached its budget';
  const parts = [
    compatible ? 'These events fit in one pass.' : `These events take ${passes.length} passes, ${fewest}.`,
    formatTable(['Pass', 'Device', 'Tile', 'Group', 'Metrics'], rows, [0, 1, 2]),
  ];
  if (!compatible) parts.push(`${listed(conflicts, 'and', Infinity)} cannot share a pass.\n${explanation}`);
  if (sampling === 'event') parts.push('These are groups for queries around a kernel, not for streaming.');
  return printable(parts.join('\n\n'));
}

import { group as groupBy } from 'd3-array';
import type { MetricListing } from '../../../shared/counters/listing.ts';
import { plural } from '../../../shared/base/units.ts';
import { listed } from '../../../shared/base/words.ts';
import { formatTable, numeric, prose } from '../terminal/table.ts';
import { paragraphs } from '../terminal/text.ts';

function groupTable(groups: MetricListing['groups']): string {
  const byName = groupBy(groups, ({ name }) => name);
  const rows = [...byName].map(([name, modes]) => [
    name,
    modes.map(({ sampling }) => sampling).join(' '),
    modes[0].domain,
    modes[0].metrics.length,
    modes[0].description,
  ]);
  return formatTable(['Group', 'Sampling', numeric('Domain'), numeric('Counters'), prose('Description')], rows);
}

function counterTable(metrics: MetricListing['metrics']): string {
  const rows = metrics.map(({ name, unit, type, aggregation, samplings, groups, description }) => [
    name,
    unit,
    type,
    aggregation,
    samplings.join(' '),
    `${description} [${listed(groups, 'and', 2)}]`,
  ]);
  return formatTable(['Counter', 'Unit', 'Type', 'Over time', 'Sampling', prose('Description [groups]')], rows);
}

export function describeListing(listing: MetricListing, pattern: string): string {
  const { groups, metrics, presets, suggestions } = listing;
  if (pattern.trim() === '') {
    return paragraphs(
      groupTable(groups),
      presets.length > 0 && `Presets: ${presets.map(({ id }) => id).join(', ')}`,
      `${plural(metrics.length, 'counter')}. Give a group, some words or '*' to list them.`,
    );
  }
  const hint = suggestions.length > 0 ? ` Did you mean ${listed(suggestions, 'or', 5)}?` : '';
  return paragraphs(groupTable(groups), counterTable(metrics)) || `Nothing matches "${pattern}".${hint}`;
}

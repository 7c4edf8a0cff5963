import { readFileSync } from 'node:fs';
import { OA_SOURCE, type Catalogue, type Metric, type MetricGroup } from '../catalogue.ts';

export type GroupSketch = Partial<Omit<MetricGroup, 'metrics'>> & { name: string; metrics: string[] };

/** A catalogue from names alone. Groups are streamed ones of one domain unless they say otherwise. */
export function catalogueOf(sketches: GroupSketch[], about: Partial<Catalogue> = {}): Catalogue {
  const names = [...new Set(sketches.flatMap(({ metrics }) => metrics))];
  const positions = new Map(names.map((name, position) => [name, position]));
  const metric = (name: string): Metric => ({
    name,
    unit: 'events',
    type: 'u64',
    aggregation: 'sum',
    kind: 'event',
    component: '',
    description: '',
  });
  return {
    device: `uuid-${about.deviceIndex ?? 0}`,
    deviceIndex: 0,
    deviceName: 'Test GPU',
    tiles: 1,
    provenance: 'simulated',
    metrics: names.map(metric),
    groups: sketches.map(({ metrics, ...group }) => ({
      description: '',
      sampling: 'time',
      domain: 1,
      source: OA_SOURCE,
      ...group,
      metrics: metrics.map((name) => positions.get(name)!),
    })),
    ...about,
  };
}

/** One of the lists of metric groups that Intel publishes with metrics-discovery. */
export function publishedCatalogue(file: string): Catalogue {
  const groups = new Map<string, string[]>();
  const descriptions = new Map<string, string>();
  for (const line of readFileSync(file, 'utf8').trim().split('\n').slice(1)) {
    const [group, metric, , , description] = line.split('\t');
    groups.set(group, [...(groups.get(group) ?? []), metric]);
    descriptions.set(metric, description);
  }
  const catalogue = catalogueOf([...groups].map(([name, metrics]) => ({ name, metrics })));
  for (const metric of catalogue.metrics) metric.description = descriptions.get(metric.name)!;
  return catalogue;
}

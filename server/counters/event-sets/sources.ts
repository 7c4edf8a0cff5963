import { findGroup, metricsOf } from '../../../shared/counters/catalogue.ts';
import { resolveEvents } from '../../../shared/counters/needs.ts';
import type { CatalogueScope } from '../catalogues.ts';
import type { Subscription } from '../counters.ts';
import type { Source } from './tally.ts';

/** Where each metric of each event is read, in the events' order. */
export function sourcesOf(events: string[], scope: CatalogueScope, subscription: Subscription): Source[] {
  const streams = subscription.streams();
  return events.flatMap((event) =>
    resolveEvents([event], { ...scope, sampling: 'time' }).flatMap(({ catalogue, tile, groups, metrics }) => {
      const { device, provenance } = catalogue;
      const { name: group } = subscription.groups.find(
        (planned) =>
          planned.device === device &&
          (planned.tile === null || planned.tile === tile) &&
          groups.some(({ name }) => name === planned.name),
      )!;
      const parts = streams.filter(
        (stream) => stream.device === device && stream.group === group && (tile === null || stream.tile === tile),
      );
      const members = metricsOf(catalogue, findGroup(catalogue, group, 'time')!);
      return [...new Set(metrics)].map((name) => {
        const { unit, aggregation } = members.find((metric) => metric.name === name)!;
        return { event, name, device, tile, group, unit, aggregation, provenance, parts };
      });
    }),
  );
}

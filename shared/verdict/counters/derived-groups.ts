import { columnOf, metricsOf, type Catalogue } from '../../counters/catalogue.ts';
import { derivedGauges } from './derived-columns.ts';

/** The names of the derived series that streaming each metric group would give. */
export function derivedByGroup(catalogue: Catalogue): { group: string; names: string[] }[] {
  const { device, deviceName, provenance } = catalogue;
  const place = { device, deviceName, provenance, tile: null, kind: 'counters', periodNs: null } as const;
  return catalogue.groups
    .filter(({ sampling }) => sampling === 'time')
    .map((group) => {
      const table = { ...place, group: group.name, columns: metricsOf(catalogue, group).map(columnOf) };
      return { group: group.name, names: derivedGauges(table).map(({ series }) => series.name) };
    });
}

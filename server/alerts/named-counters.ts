import type { Condition } from '../../shared/alerts/rule.ts';
import { listDevices } from '../../shared/api/devices.ts';
import { getCatalogue } from '../../shared/api/metrics.ts';
import { matchesPattern } from '../../shared/base/patterns.ts';
import { lookupOf } from '../../shared/counters/lookup.ts';
import { findDevice } from '../../shared/model/find-device.ts';
import type { Api } from '../../shared/protocol/endpoint.ts';

/** The counters that conditions name in full. A star could match more than one pass holds, so it takes `-e`. */
export async function namedCounters(api: Api, conditions: Condition[], device?: string): Promise<string[]> {
  const names = conditions.flatMap((each) => ('series' in each && !each.series.includes('*') ? each.series : []));
  if (names.length === 0) return [];
  const { devices } = await api.call(listDevices, {});
  const watched = device === undefined ? devices : [findDevice(devices, device)];
  const catalogues = await Promise.all(
    watched
      .filter(({ unavailable }) => !unavailable.counters)
      .map(({ uuid }) => api.call(getCatalogue, { device: uuid })),
  );
  const streamable = new Set(catalogues.flatMap((catalogue) => [...lookupOf(catalogue, 'time').homes.keys()]));
  return [...streamable].filter((metric) => names.some((name) => matchesPattern(name, metric)));
}

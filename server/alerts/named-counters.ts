import { greatest } from 'd3-array';
import type { Condition } from '../../shared/alerts/rule.ts';
import { listDevices } from '../../shared/api/devices.ts';
import { getCatalogue } from '../../shared/api/metrics.ts';
import { matchesPattern } from '../../shared/base/patterns.ts';
import type { Catalogue } from '../../shared/counters/catalogue.ts';
import { lookupOf } from '../../shared/counters/lookup.ts';
import { findDevice } from '../../shared/model/find-device.ts';
import type { Api } from '../../shared/protocol/endpoint.ts';
import { DERIVED_NAMES } from '../../shared/verdict/counters/derived.ts';
import { derivedByGroup } from '../../shared/verdict/counters/derived-groups.ts';

/** The metric group that gives the most of some derived series, if any gives one. */
function groupFor(wanted: string[], catalogue: Catalogue): string[] {
  const gainOf = ({ names }: { names: string[] }): number => names.filter((name) => wanted.includes(name)).length;
  const best = wanted.length > 0 ? greatest(derivedByGroup(catalogue), gainOf) : undefined;
  return best && gainOf(best) > 0 ? [best.group] : [];
}

/**
 * The counters that conditions name in full, or that their derived series need.
 * A star could match more than one pass holds, so it takes `-e`.
 */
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
  const isNamed = (series: string): boolean => names.some((name) => matchesPattern(name, series));
  const groups = catalogues.flatMap((catalogue) => groupFor(DERIVED_NAMES.filter(isNamed), catalogue));
  return [...new Set(groups), ...[...streamable].filter(isNamed)];
}

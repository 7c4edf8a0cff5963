import { aggregationOf, normalUnit } from '../../../../shared/counters/aggregation.ts';
import {
  OA_SOURCE,
  STALL_SOURCE,
  samplings,
  type Metric,
  type MetricKind,
} from '../../../../shared/counters/catalogue.ts';
import type { ValueType } from '../../../../shared/model/series.ts';
import type { Listing } from '../../../counters/backend.ts';
import type { DriverCatalogue, DriverMetric } from './addon.ts';

/** By zet_metric_type_t, whose third value is an event with a range. */
const KINDS: MetricKind[] = ['duration', 'event', 'event', 'throughput', 'timestamp', 'flag', 'ratio', 'raw'];
const IP_TYPE = 0x7ffffffe;
/** By zet_value_type_t. The narrower integers of newer specifications come as u32. */
const VALUE_TYPES: ValueType[] = ['u32', 'u64', 'f32', 'f64', 'bool'];

function metricOf({ metricType, valueType, unit, ...about }: DriverMetric): Metric {
  const kind = metricType === IP_TYPE ? 'ip' : (KINDS[metricType] ?? 'other');
  const aggregation = aggregationOf({ name: about.name, unit, kind });
  return { ...about, unit: normalUnit(unit), type: VALUE_TYPES[valueType] ?? 'u32', aggregation, kind };
}

export function listingOf(driver: DriverCatalogue): Listing {
  const metrics = driver.metrics.map(metricOf);
  const groups = driver.groups.flatMap(({ time, event, ...group }) => {
    // Every other group goes through the one streamer of the observation architecture, whatever its domain.
    const source = group.metrics.some((position) => metrics[position].kind === 'ip') ? STALL_SOURCE : OA_SOURCE;
    const offered = samplings.filter((sampling) => ({ time, event })[sampling] && group.metrics.length > 0);
    return offered.map((sampling) => ({ ...group, sampling, source }));
  });
  return { metrics, groups };
}

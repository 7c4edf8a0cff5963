import type { Provenance } from '../model/reading.ts';
import type { Column } from '../model/series.ts';

/** `time` groups are streamed at a period; `event` groups are queried around a kernel. */
export const samplings = ['time', 'event'] as const;
export type Sampling = (typeof samplings)[number];

/** The driver's own type for a metric. It does not decide the aggregation: a percentage is often a `duration`. */
export type MetricKind = 'duration' | 'event' | 'throughput' | 'timestamp' | 'flag' | 'ratio' | 'raw' | 'ip' | 'other';

export interface Metric extends Column {
  description: string;
  kind: MetricKind;
  /** The part of the GPU that it measures, such as `L3Cache`. May be empty. */
  component: string;
}

/** The source of Intel's ordinary hardware counters. */
export const OA_SOURCE = 'oa';
export const STALL_SOURCE = 'eu-stall';

/** A name usually comes twice, once for each sampling, with its own metrics. */
export interface MetricGroup {
  name: string;
  description: string;
  sampling: Sampling;
  /** Groups that share a domain or a source cannot be collected together. */
  domain: number;
  source: string;
  /** Positions in the catalogue's `metrics`, in the driver's order. */
  metrics: number[];
}

/** What a device can measure. A metric that many groups hold is listed once. */
export interface Catalogue {
  /** The device's UUID. */
  device: string;
  /** The N of `:device=N`. */
  deviceIndex: number;
  deviceName: string;
  tiles: number;
  provenance: Provenance;
  metrics: Metric[];
  groups: MetricGroup[];
}

export function metricsOf(catalogue: Pick<Catalogue, 'metrics'>, group: MetricGroup): Metric[] {
  return group.metrics.map((position) => catalogue.metrics[position]);
}

export function findGroup(catalogue: Catalogue, name: string, sampling: Sampling): MetricGroup | undefined {
  return catalogue.groups.find((group) => group.name === name && group.sampling === sampling);
}

/** A metric as a column of a timeline's table. */
export function columnOf({ kind, component, ...column }: Metric): Column {
  return column;
}

// The types of native/level-zero/metrics/addon.cc. Tiles are numbered here, and an undivided card is its own tile 0.
import type { StreamInfo } from '../../../../shared/api/metrics.ts';
import type { TileRule } from '../../../../shared/counters/tiles.ts';
import type { PackedRows } from '../../../../shared/model/packed-rows.ts';
import type { ColumnData } from '../../../../shared/model/series.ts';

export interface Card {
  uuid: string;
  pciAddress?: string;
  name: string;
  vendorId: number;
  driverVersion: number;
  tiles: number;
  /** Those that the affinity mask leaves. */
  visibleTiles: number[];
}

export interface DriverMetric {
  name: string;
  description: string;
  component: string;
  unit: string;
  /** A zet_metric_type_t. */
  metricType: number;
  /** A zet_value_type_t. */
  valueType: number;
}

export interface DriverCatalogue {
  metrics: DriverMetric[];
  groups: { name: string; description: string; domain: number; time: boolean; event: boolean; metrics: number[] }[];
}

export interface Grant {
  periodNs: number;
  alignment: StreamInfo['alignment'];
}

export interface Delivery<Rows = PackedRows> {
  device: string;
  /** Null for the card's total. */
  tile: number | null;
  group: string;
  /** With a column for each of the group's metrics. */
  rows?: Rows;
  gaps: { startNs: bigint; endNs: bigint; lostRows: number }[];
  /** Reports that went missing one by one, whose counts are in the next row. */
  mergedReports: number;
  /** From stall sampling: the same columns, with a row for each instruction address. */
  byAddress?: ColumnData[];
  samplesLost: boolean;
  /** The reports' clock is not the one that the driver pairs with the host's. */
  placedByArrival: boolean;
  /** Why the stream ended. */
  failure?: string;
  deviceLost?: boolean;
}

/** Sent ahead of a streamer's first delivery, which may be read from the pipe before the caller of `open` resumes. */
export interface Opened extends Pick<Delivery, 'device' | 'tile' | 'group'> {
  grant: Grant;
}

/** The deliveries' rows are in the host's mailbox, one after another. */
export type HostEvent = Opened | { deliveries: Delivery[] };

export type Taken = Delivery<PackedRows & { bytes: Uint8Array }>;

export interface MetricsAddon {
  cards(): Card[];
  hasLibrary(name: string): boolean;
  catalogue(device: string, tile: number): DriverCatalogue;
  /** To be set before `open`. It is called whenever there may be something to take. */
  onRead(listener: () => void): void;
  open(device: string, tile: number, group: string, periodNs: number, rules: TileRule[]): Grant;
  close(device: string, tile: number, group: string): void;
  flush(device: string): void;
  /** All that waits, or of each card the oldest deliveries that have enough values. */
  take(enoughValues?: number): Taken[];
  /** Empties the buffer of a delivery's `rows`. Left to the garbage collector, those of a fast stream pile up. */
  free(buffer: ArrayBufferLike): void;
  /** How long a reading thread has been in the driver. */
  busyForNs(): number;
  shutDown(): void;
}

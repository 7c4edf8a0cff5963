import type { Provenance } from '../model/reading.ts';
import type { DeviceLocation } from '../model/series.ts';

/** EU stall samples by instruction, the most sampled first. */
export interface StallTable extends DeviceLocation {
  provenance: Provenance;
  /** The names of each row's counts: Active, then the reasons for a stall. */
  reasons: string[];
  /** `address` is a byte address, in hexadecimal. */
  rows: { address: string; counts: number[]; total: number }[];
  /** How many addresses were sampled, those past `limit` included. */
  addresses: number;
  /** For each reason, over all addresses. */
  totals: number[];
  /** Whether samples were lost. */
  dropped: boolean;
}

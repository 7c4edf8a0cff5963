export interface FrequencyRange {
  minMHz: number;
  maxMHz: number;
}

/** A changed range, which goes back when its lease ends. */
export interface FrequencyHold {
  device: string;
  owner: string;
  purpose: string;
  /** Milliseconds since 1970, or null while it lasts as long as a kernel run. */
  untilMs: number | null;
  originals: ({ tile: number | null } & FrequencyRange)[];
}

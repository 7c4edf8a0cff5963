export interface FrequencyRange {
  minMHz: number;
  maxMHz: number;
}

/** A changed range, which goes back when its lease ends. */
export interface FrequencyHold {
  device: string;
  owner: string;
  purpose: string;
  /** When the last tile goes back, in milliseconds since 1970. Null while it lasts as long as a kernel run. */
  untilMs: number | null;
  /** When each changed tile goes back. Empty for a kernel run. */
  tiles: { tile: number | null; untilMs: number }[];
  originals: ({ tile: number | null } & FrequencyRange)[];
}

// What others may have the editor show. Lines count from 1.

export interface Lines {
  first: number;
  last: number;
}

export interface Mark {
  line: number;
  column?: number | null;
  severity: 'error' | 'warning';
  message: string;
}

export interface Heat {
  line: number;
  /** From 0 to 1. */
  value: number;
  label: string;
  title: string;
}

export interface RegionBand extends Lines {
  /** Shown at the end of its first line. */
  label: string;
  color: string;
}

export interface Annotations {
  marks: Mark[];
  heat: Heat[];
  regions: RegionBand[];
}

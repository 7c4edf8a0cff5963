// What one tab keeps of the lab across a reload, apart from the draft.
import type { SweepResult } from '../../../shared/kernels/result.ts';
import type { Content } from './draft/content.ts';

const KEY = 'zescope.lab.1';

/** How to measure. A field that is left empty is null, and the server chooses. */
export interface Settings {
  device?: string;
  warmup: number | null;
  repeats: number | null;
  timeoutSeconds: number | null;
  pinMHz: number | null;
  probes: boolean;
  experiments: boolean;
  events: string[];
}

/** What a sweep was asked to do. */
export interface SweepInput {
  launch: Content;
  device?: string;
  sweepsLocal: boolean;
  sweptDefines: string[];
}

/** The sweep's form as it was typed. */
export interface SweepForm {
  locals?: string;
  values: Record<string, string>;
}

export interface TabMemory {
  settings: Settings;
  previousRun?: string;
  sweepForm: SweepForm;
  sweep?: { input: SweepInput; result: SweepResult };
  /** The jobs that were going on. */
  runJob?: string;
  sweepJob?: { id: string; input: SweepInput };
}

export function recall(): TabMemory {
  const settings = { warmup: null, repeats: null, timeoutSeconds: null, pinMHz: null, probes: true, events: [] };
  const kept = JSON.parse(sessionStorage.getItem(KEY) ?? '{}') as Partial<TabMemory>;
  return { sweepForm: { values: {} }, ...kept, settings: { ...settings, experiments: true, ...kept.settings } };
}

export function remember(memory: TabMemory): void {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(memory));
  } catch {
    // A sweep holds its source, which may be more than the browser has room for.
    sessionStorage.setItem(KEY, JSON.stringify({ ...memory, sweep: undefined, sweepJob: undefined }));
  }
}

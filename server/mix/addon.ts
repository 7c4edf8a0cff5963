// What native/mix/addon.cc takes and gives.
import type { WavefrontWidth } from '../../shared/mix/result.ts';
import type { Counts } from '../../shared/mix/stats.ts';

export interface ModelSettings {
  /** Preprocessed OpenCL C. */
  source: string;
  /** As the source's line markers name it. */
  mainFile: string;
  optimize: boolean;
  width: WavefrontWidth;
  banks: number;
}

export interface StepSettings extends ModelSettings {
  options: string;
  /** In instructions of single work-items. */
  budget: number;
}

export interface Execution extends StepSettings {
  kernel: string;
  global: number[];
  local: number[];
  /** The kernel changes them in place. */
  buffers: { bytes: Uint8Array; checkRaces: boolean }[];
  args: ({ value: Uint8Array } | { buffer: number } | { localBytes: number })[];
}

export interface Outcome {
  /** Line 0 has what belongs to no line of the main file. */
  lines: ({ line: number } & Partial<Counts>)[];
  groupsExecuted: number;
  groupsRaceChecked: number;
  /** Oclgrind's own words. */
  reports: string[];
  /** Where those say that each buffer starts. */
  bufferAddresses: number[];
}

export interface Refusal {
  refusal: 'build' | 'generic-pointer' | 'recursion' | 'jump-into-loop' | 'too-many-faults' | 'fatal';
  detail: string;
  line: number;
}

export interface MixAddon {
  execute(execution: Execution, onProgress: (fraction: number) => void): Promise<Outcome | Refusal>;
}

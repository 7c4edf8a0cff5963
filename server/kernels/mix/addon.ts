// What native/mix/addon.cc takes and gives.
import type { SubGroupWidth } from '../../../shared/kernels/mix/result.ts';
import type { Outcome, Refusal } from './answers.ts';

export interface ModelSettings {
  /** Preprocessed OpenCL C. */
  source: string;
  /** As the source's line markers name it. */
  mainFile: string;
  optimize: boolean;
  width: SubGroupWidth;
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

export interface MixAddon {
  execute(execution: Execution, onProgress: (fraction: number) => void): Promise<Outcome | Refusal>;
}

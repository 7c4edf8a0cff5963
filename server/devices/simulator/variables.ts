import { nativePath } from '../../system/paths.ts';

export const MODELS = ['arc', 'bmg', 'max', 'igpu'] as const;
export type Model = (typeof MODELS)[number];

export interface SimulatedMachine {
  model: Model;
  /** Processes that name the same file see the same devices. */
  stateFile: string;
  /** A catalogue as `cleanCatalogue` writes it. */
  catalogueFile?: string;
}

export const driverLibrary = (): string => nativePath('libze_simulator.so');

/** What makes the Level Zero loader take the simulated driver in place of any other. */
export function simulatorVariables({ model, stateFile, catalogueFile }: SimulatedMachine): NodeJS.ProcessEnv {
  return {
    ZE_ENABLE_ALT_DRIVERS: driverLibrary(),
    ZESCOPE_SIMULATOR_MODEL: model,
    ZESCOPE_SIMULATOR_STATE: stateFile,
    ...(catalogueFile && { ZESCOPE_SIMULATOR_CATALOGUE: catalogueFile }),
  };
}

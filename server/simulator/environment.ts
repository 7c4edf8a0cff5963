import type { Service } from '../app.ts';

export interface DriverEnvironment {
  /** For every process that may load Level Zero: the configured one, plus what selects the simulated driver. */
  env: NodeJS.ProcessEnv;
  /** The simulated model that is in use, if any. */
  model: string | null;
}

export const driverEnvironment: Service<Promise<DriverEnvironment>> = (app) =>
  Promise.resolve({ env: app.config.env, model: null });

import type { App } from '../app.ts';
import { driverEnvironment } from '../simulator/environment.ts';

export interface ProcessRequest {
  command: string[];
  /** The job's own folder: the only one that it needs to write. */
  folder: string;
  /** Whether it opens a GPU's driver. */
  usesDevice: boolean;
  /** Added to its environment. */
  env?: NodeJS.ProcessEnv;
}

export interface ProcessStart {
  command: string[];
  env: NodeJS.ProcessEnv;
  cwd: string;
}

/** Decides how a process that reads or runs users' code starts. Every runner, compiler and tool passes through here. */
export async function confine(app: App, { command, folder, usesDevice, env }: ProcessRequest): Promise<ProcessStart> {
  const { ZESCOPE_TOKEN, ...inherited } = usesDevice ? (await app.get(driverEnvironment)).env : app.config.env;
  return { command, env: { ...inherited, TMPDIR: folder, ...env }, cwd: folder };
}

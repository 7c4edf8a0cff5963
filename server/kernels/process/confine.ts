import { ZescopeError } from '../../../shared/base/errors.ts';
import type { App } from '../../app/app.ts';
import { caller } from '../../app/caller.ts';
import { sandbox } from '../../app/sandbox/sandbox.ts';
import type { DeviceNeed } from '../../app/sandbox/view.ts';
import { driverEnvironment } from '../../devices/simulator/environment.ts';
import { unsandboxed } from '../../team/sharing.ts';

export interface ProcessRequest {
  command: string[];
  /** The job's own folder: the only one that it needs to write. */
  folder: string;
  /** The kind of device whose driver it opens. */
  usesDevice: DeviceNeed;
  /** The user's compiler cache, for a process that has use for one. */
  cache?: string;
  /** Added to its environment. */
  env?: NodeJS.ProcessEnv;
}

export interface ProcessStart {
  command: string[];
  env: NodeJS.ProcessEnv;
  cwd: string;
}

/** Decides how a process that reads or runs users' code starts. Every runner, compiler and tool passes through here. */
export async function confine(
  app: App,
  { command, folder, usesDevice, cache, env }: ProcessRequest,
): Promise<ProcessStart> {
  const { ZESCOPE_TOKEN, ...inherited } = usesDevice ? (await app.get(driverEnvironment)).env : app.config.env;
  const { wrap } = await app.get(sandbox);
  if (wrap) {
    return {
      ...wrap({ command, env: inherited, addedEnv: env, device: usesDevice, folder, cache }),
      cwd: folder,
    };
  }
  const problem = caller.getStore() && (await unsandboxed(app));
  if (problem && !problem.allowed) {
    throw new ZescopeError('denied', `This shared server takes no kernels, as it has no sandbox. ${problem.message}`, {
      fix: `${problem.fix} Or, if every runner may have the server’s own rights, start it with --allow-unsandboxed.`,
    });
  }
  return { command, env: { ...inherited, TMPDIR: folder, ...env }, cwd: folder };
}

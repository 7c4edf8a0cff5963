// Starts the processes that read or run users' code.
import { ZescopeError } from '../../../shared/base/errors.ts';
import type { User } from '../../../shared/protocol/endpoint.ts';
import type { App } from '../../app/app.ts';
import { SERVER } from '../../app/users.ts';
import { cacheFolder } from '../../app/sandbox/cache.ts';
import { sandbox } from '../../app/sandbox/sandbox.ts';
import type { DeviceNeed } from '../../app/sandbox/view.ts';
import { driverEnvironment } from '../../devices/simulator/environment.ts';
import { openClPreload } from '../../system/opencl-preload.ts';
import { programPath } from '../../system/paths.ts';
import type { Methods } from '../../system/process/calls.ts';
import { Child } from '../../system/process/child.ts';
import { makeScratchFolder, removeScratchFolder } from '../../system/scratch-folder.ts';
import { unsandboxed } from '../../team/sharing.ts';

/** Whose code a process is given. */
export interface Requester {
  app: App;
  user: User;
  signal?: AbortSignal;
}

export interface ProcessOptions {
  /** The kind of device whose driver it opens. */
  usesDevice?: DeviceNeed;
  /** Added to its environment. */
  env?: NodeJS.ProcessEnv;
}

export interface ProgramOptions<Event> extends ProcessOptions {
  label: string;
  onEvent?: (event: Event) => void;
}

/** One of our `NAME.entry.ts` programs, confined, and the folders that it can write. */
export interface JobProgram<Offered extends Methods<Offered>, Event = never> {
  child: Child<Offered, Event>;
  /** Its own, and not its job's: a kernel could plant links in the folder that the tools use. */
  folder: string;
  /** The user's compiler cache. */
  cache?: string;
  /** Kills it, and removes its folder. */
  end: () => Promise<void>;
}

export function removeJobFolder({ log }: App, folder: string): Promise<void> {
  return removeScratchFolder(folder).catch((err: unknown) => log.warn({ err }, 'A job left files behind'));
}

/** Every runner, compiler and tool passes through here. It can write only `folder` and `cache`. */
export async function confine(
  { app, user }: Requester,
  command: string[],
  { folder, cache, usesDevice = false, env: added }: ProcessOptions & { folder: string; cache?: string },
): Promise<{ command: string[]; env: NodeJS.ProcessEnv; cwd: string }> {
  const inherited = usesDevice ? (await app.get(driverEnvironment)).env : app.config.env;
  const env = { ...(usesDevice && openClPreload(inherited)), ...added };
  const { wrap } = await app.get(sandbox);
  if (wrap)
    return { ...wrap({ command, env: inherited, addedEnv: env, device: usesDevice, folder, cache }), cwd: folder };
  // The server's own work, such as listing devices, reads nobody's code.
  const problem = user !== SERVER && (await unsandboxed(app));
  if (problem && !problem.allowed) {
    throw new ZescopeError('denied', `This server takes no kernels, as it has no sandbox. ${problem.message}`, {
      fix: `${problem.fix} Or, if every runner may have the server’s own rights, start it with --allow-unsandboxed.`,
    });
  }
  return { command, env: { ...inherited, TMPDIR: folder, ...env }, cwd: folder };
}

export async function startProgram<Offered extends Methods<Offered>, Event = never>(
  requester: Requester,
  name: string,
  { label, onEvent, usesDevice, env }: ProgramOptions<Event>,
): Promise<JobProgram<Offered, Event>> {
  const { app, user } = requester;
  const command = [process.execPath, programPath(name)];
  const cache = usesDevice && usesDevice !== 'any' ? await cacheFolder(app.config, user.name) : undefined;
  const folder = makeScratchFolder('job');
  try {
    const start = await confine(requester, command, { folder, usesDevice, cache, env });
    const child = new Child<Offered, Event>({ label, onEvent, ...start });
    return { child, folder, cache, end: () => (child.kill(), removeJobFolder(app, folder)) };
  } catch (error) {
    await removeJobFolder(app, folder);
    throw error;
  }
}

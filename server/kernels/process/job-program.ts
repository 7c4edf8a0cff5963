import type { App } from '../../app/app.ts';
import { programPath } from '../../system/paths.ts';
import type { Methods } from '../../system/process/calls.ts';
import { Child } from '../../system/process/child.ts';
import { cacheFolder } from '../../app/sandbox/cache.ts';
import { makeJobFolder, removeJobFolder } from './job-folder.ts';
import { confine, type ProcessRequest } from './confine.ts';

export interface ProgramOptions<Event> extends Partial<Pick<ProcessRequest, 'usesDevice' | 'env'>> {
  label: string;
  onEvent?: (event: Event) => void;
}

/** One of our `NAME.entry.ts` programs, confined, and the folders that it can write. */
export interface JobProgram<Offered extends Methods<Offered>, Event = never> {
  child: Child<Offered, Event>;
  /** Its own, and not its job's: a kernel could plant links in the folder that the tools use. */
  folder: string;
  /** The caller's compiler cache. */
  cache?: string;
  /** Kills it, and removes its folder. */
  end: () => Promise<void>;
}

export async function startProgram<Offered extends Methods<Offered>, Event = never>(
  app: App,
  name: string,
  { label, onEvent, usesDevice = false, env }: ProgramOptions<Event>,
): Promise<JobProgram<Offered, Event>> {
  const command = [process.execPath, programPath(name)];
  const cache = usesDevice && usesDevice !== 'any' ? await cacheFolder(app.config) : undefined;
  const folder = makeJobFolder();
  try {
    const start = await confine(app, { command, folder, usesDevice, cache, env });
    const child = new Child<Offered, Event>({ label, onEvent, ...start });
    const end = (): Promise<void> => {
      child.kill();
      return removeJobFolder(app, folder);
    };
    return { child, folder, cache, end };
  } catch (error) {
    await removeJobFolder(app, folder);
    throw error;
  }
}

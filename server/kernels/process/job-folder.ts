import type { App } from '../../app/app.ts';
import { makeScratchFolder, removeScratchFolder } from '../../system/scratch-folder.ts';

export const makeJobFolder = (): string => makeScratchFolder('job');

export function removeJobFolder({ log }: App, folder: string): Promise<void> {
  return removeScratchFolder(folder).catch((err: unknown) => log.warn({ err }, 'A job left files behind'));
}

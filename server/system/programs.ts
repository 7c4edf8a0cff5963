import { accessSync, constants, statSync } from 'node:fs';
import path from 'node:path';
import { unpackedPrograms } from './paths.ts';

/** Where `execvp` looks when there is no PATH. */
const DEFAULT_PATH = '/usr/bin:/bin';

/** As in a shell, an empty entry is the current folder. What the set-up unpacked comes last. */
export function programFolders({ PATH = DEFAULT_PATH }: NodeJS.ProcessEnv): string[] {
  return [...PATH.split(path.delimiter).map((folder) => path.resolve(folder)), unpackedPrograms];
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Where a shell would find it. */
export function findProgram(name: string, env: NodeJS.ProcessEnv): string | undefined {
  const folders = name.includes('/') ? ['.'] : programFolders(env);
  return folders.map((folder) => path.resolve(folder, name)).find(isExecutable);
}

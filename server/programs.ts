import { execFile } from 'node:child_process';
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';

/** Where `execvp` looks when there is no PATH. */
const DEFAULT_PATH = '/usr/bin:/bin';

/** As in a shell, an empty entry is the current folder. */
export function programFolders({ PATH = DEFAULT_PATH }: NodeJS.ProcessEnv): string[] {
  return PATH.split(path.delimiter).map((folder) => path.resolve(folder));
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

/** Where the dynamic linker would find it. Nothing is loaded. */
export async function findLibrary(name: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const folders = env.LD_LIBRARY_PATH ? env.LD_LIBRARY_PATH.split(path.delimiter) : [];
  const own = folders.map((folder) => path.resolve(folder, name)).find(existsSync);
  if (own) return own;
  const { stdout } = await promisify(execFile)('/sbin/ldconfig', ['-p'], { maxBuffer: 2 ** 26 }).catch(() => ({
    stdout: '',
  }));
  const cached = stdout.split('\n').find((line) => line.startsWith(`\t${name} `));
  return cached?.split(' => ').at(1);
}

export async function hasLibrary(name: string, env: NodeJS.ProcessEnv): Promise<boolean> {
  return (await findLibrary(name, env)) !== undefined;
}

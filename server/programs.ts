import { execFile } from 'node:child_process';
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';

const foldersOf = (list = ''): string[] => list.split(path.delimiter).filter(Boolean);

export function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Where a shell would find it. */
export function findProgram(name: string, env: NodeJS.ProcessEnv): string | undefined {
  const candidates = name.includes('/') ? [name] : foldersOf(env.PATH).map((folder) => path.join(folder, name));
  return candidates.map((file) => path.resolve(file)).find(isExecutable);
}

/** Whether the dynamic linker would find it. Nothing is loaded. */
export async function hasLibrary(name: string, env: NodeJS.ProcessEnv): Promise<boolean> {
  if (foldersOf(env.LD_LIBRARY_PATH).some((folder) => existsSync(path.join(folder, name)))) return true;
  const { stdout } = await promisify(execFile)('/sbin/ldconfig', ['-p'], { maxBuffer: 2 ** 26 }).catch(() => ({
    stdout: '',
  }));
  return stdout.includes(`\t${name} `);
}

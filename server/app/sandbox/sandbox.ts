import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Missing } from '../../../shared/model/reading.ts';
import type { Config, Service } from '../app.ts';
import { findProgram } from '../../system/programs.ts';
import { installAdvice } from '../../system/advice.js';
import { sandboxLimits } from './limits.ts';
import { whyRefused } from './refusal.ts';
import { visibleVariables } from './variables.ts';
import { viewArguments, type DeviceNeed } from './view.ts';

export interface Confined {
  command: string[];
  /** The whole environment that it would have had. Only what drivers read gets through. */
  env: NodeJS.ProcessEnv;
  /** Passed whatever its names. */
  addedEnv?: NodeJS.ProcessEnv;
  device: DeviceNeed;
  /** The only folders that it can write and that outlive it. */
  folder?: string;
  cache?: string;
}

export type Sandbox =
  | { problem: Missing; wrap?: undefined }
  | { problem?: undefined; wrap: (request: Confined) => { command: string[]; env: NodeJS.ProcessEnv } };

const HOME = '/tmp/home';

function wrapWith(bwrap: string, prlimit: string, { dataDir }: Config): NonNullable<Sandbox['wrap']> {
  const { memoryBytes, tasks, diskBytes, scratchBytes } = sandboxLimits;
  return ({ command, env, addedEnv, device, folder = '/tmp', cache }) => ({
    command: [
      ...[bwrap, '--unshare-all', '--die-with-parent', '--new-session', '--cap-drop', 'ALL', '--hostname', 'sandbox'],
      ...['--proc', '/proc', '--dev', '/dev'],
      ...['/tmp', '/dev/shm'].flatMap((scratch) => ['--size', String(scratchBytes), '--tmpfs', scratch]),
      ...viewArguments({ program: command[0], env, device, dataDir }),
      ...(cache ? ['--bind', cache, HOME] : ['--dir', HOME]),
      ...(folder === '/tmp' ? [] : ['--bind', folder, folder]),
      // Root may write some of /proc with no capability at all, and the other two are memory with no size limit.
      ...['/proc', '/dev', '/'].flatMap((mount) => ['--remount-ro', mount]),
      ...['--chdir', folder],
      // A limit on address space would kill LLVM, which reserves far more than it uses.
      ...[prlimit, `--data=${memoryBytes}`, `--nproc=${tasks}`, `--fsize=${diskBytes}`, '--core=0', '--'],
      ...command,
    ],
    env: {
      ...visibleVariables(env),
      HOME,
      XDG_CACHE_HOME: HOME,
      POCL_CACHE_DIR: `${HOME}/pocl`,
      TMPDIR: folder,
      ...addedEnv,
    },
  });
}

/** Bubblewrap, if it works here. Only starting it shows that: distributions and containers forbid it in many ways. */
export const sandbox: Service<Promise<Sandbox>> = async ({ config }): Promise<Sandbox> => {
  const unusable = (message: string, fix: string): Sandbox => ({ problem: { reason: 'unsupported', message, fix } });
  if (config.env.ZESCOPE_SANDBOX === 'off') return unusable('The sandbox is turned off.', 'Unset ZESCOPE_SANDBOX.');
  const [bwrap, prlimit] = ['bwrap', 'prlimit'].map((name) => findProgram(name, config.env));
  if (!bwrap || !prlimit)
    return unusable(`${bwrap ? 'prlimit' : 'bwrap'} was not found.`, installAdvice(bwrap ? 'prlimit' : 'bubblewrap'));

  const wrap = wrapWith(bwrap, prlimit, config);
  const { command, env } = wrap({ command: [prlimit, '--version'], env: config.env, device: false });
  try {
    await promisify(execFile)(command[0], command.slice(1), { env, timeout: 30_000 });
    return { wrap };
  } catch (error) {
    const said = (error as { stderr?: string }).stderr?.trim().split('\n')[0] || 'no reason given';
    const { message, fix } = whyRefused(said, bwrap);
    return unusable(message, fix);
  }
};

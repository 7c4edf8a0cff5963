import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { promisify } from 'node:util';
import type { Missing } from '../../../shared/model/reading.ts';
import { installAdvice } from '../../system/advice.js';
import { nativePath } from '../../system/paths.ts';
import { findProgram } from '../../system/programs.ts';
import { withScratchFolder } from '../../system/scratch-folder.ts';
import type { Config, Service } from '../app.ts';
import type { Backend, Confinement } from './backend.ts';
import { bubblewrap } from './bubblewrap.ts';
import { landlock } from './landlock.ts';
import { whyRefused } from './refusal.ts';
import { visibleVariables } from './variables.ts';
import { viewOf, type DeviceNeed } from './view.ts';

export interface Confined extends Pick<Confinement, 'folder' | 'cache'> {
  command: string[];
  /** The whole environment that it would have had. Only what drivers read gets through. */
  env: NodeJS.ProcessEnv;
  /** Passed whatever its names. */
  addedEnv?: NodeJS.ProcessEnv;
  device: DeviceNeed;
}

type Wrap = (request: Confined) => { command: string[]; env: NodeJS.ProcessEnv };
type Problem = Required<Pick<Missing, 'message' | 'fix'>>;

interface Working {
  wrap: Wrap;
  name: Backend['name'];
  /** Why bubblewrap, which hides more, is not the one in use. */
  passedOver?: Problem;
  problem?: undefined;
}

export type Sandbox = Working | { problem: Missing; wrap?: undefined };

function wrapWith({ confine }: Backend, { dataDir }: Config): Wrap {
  return ({ command, env, addedEnv, device, folder, cache }) => {
    const { prefix, home } = confine({ view: viewOf({ program: command[0], env, device }), dataDir, folder, cache });
    return {
      command: [...prefix, ...command],
      env: {
        ...visibleVariables(env),
        HOME: home,
        XDG_CACHE_HOME: home,
        POCL_CACHE_DIR: `${home}/pocl`,
        TMPDIR: folder,
        // Node does not start if this file is there and cannot be read.
        OPENSSL_CONF: '/dev/null',
        ...addedEnv,
      },
    };
  };
}

/** Only starting a sandbox shows that it works: distributions and containers forbid them in many ways. */
function tryOut(backend: Backend, config: Config, explain: (said: string) => Problem): Promise<Working | Problem> {
  const wrap = wrapWith(backend, config);
  return withScratchFolder(async (folder) => {
    const { command, env } = wrap({ command: ['/bin/sh', '-c', ':'], env: config.env, device: false, folder });
    try {
      await promisify(execFile)(command[0], command.slice(1), { env, timeout: 30_000 });
      return { wrap, name: backend.name };
    } catch (error) {
      return explain((error as { stderr?: string }).stderr?.trim().split('\n')[0] || 'no reason given');
    }
  });
}

async function tryBubblewrap(config: Config, prlimit: string): Promise<Working | Problem> {
  if (config.env.ZESCOPE_SANDBOX === 'landlock')
    return { message: 'ZESCOPE_SANDBOX asks for Landlock.', fix: 'Unset it to use bubblewrap.' };
  const bwrap = findProgram('bwrap', config.env);
  if (!bwrap) return { message: 'bwrap was not found.', fix: installAdvice('bubblewrap') };
  return tryOut(bubblewrap(bwrap, prlimit), config, (said) => whyRefused(said, bwrap));
}

async function tryLandlock(config: Config, prlimit: string, { fix }: Problem): Promise<Working | Problem> {
  const program = nativePath('zescope-sandbox');
  if (!existsSync(program)) return { message: 'The sandbox that uses Landlock was not built.', fix };
  return tryOut(landlock(program, prlimit), config, (said) => ({ message: `Landlock cannot be used: ${said}.`, fix }));
}

/** Bubblewrap where it works, and otherwise Landlock with seccomp. */
export const sandbox: Service<Promise<Sandbox>> = async ({ config }): Promise<Sandbox> => {
  const unusable = (message: string, fix: string): Sandbox => ({ problem: { reason: 'unsupported', message, fix } });
  if (config.env.ZESCOPE_SANDBOX === 'off') return unusable('The sandbox is turned off.', 'Unset ZESCOPE_SANDBOX.');
  const prlimit = findProgram('prlimit', config.env);
  if (!prlimit) return unusable('prlimit was not found.', installAdvice('bubblewrap', 'prlimit'));

  const first = await tryBubblewrap(config, prlimit);
  if ('wrap' in first) return first;
  const second = await tryLandlock(config, prlimit, first);
  return 'wrap' in second
    ? { ...second, passedOver: first }
    : unusable(`${first.message} ${second.message}`, first.fix);
};

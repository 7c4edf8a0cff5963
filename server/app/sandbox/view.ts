// What a sandboxed process can open of the machine. Whatever is not named here is closed to it.
import { existsSync, realpathSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { attempt } from '../../../shared/base/errors.ts';
import type { DeviceKind } from '../../../shared/model/device.ts';
import { nativePath, packageRoot, unpackedPrograms } from '../../system/paths.ts';
import { absolutePaths } from '../../system/files.js';
import { addonFiles, driverFiles, filesIn, programFiles } from './toolchain.ts';

/** `any` is for listing devices, which runs nobody's code. */
export type DeviceNeed = DeviceKind | 'any' | false;

const SYSTEM = [
  '/usr',
  '/bin',
  '/sbin',
  '/lib',
  '/lib32',
  '/lib64',
  '/etc/ld.so.cache',
  '/etc/alternatives',
  '/etc/OpenCL',
  '/etc/clang',
];

export const isWithin = (file: string, folder: string): boolean =>
  file === folder || file.startsWith(path.join(folder, '/'));
export const realName = (file: string): string => attempt(() => realpathSync(file)) ?? file;

function packageFiles(): string[] {
  const files = ['package.json', 'dist', 'node_modules'].map((name) => path.join(packageRoot, name));
  // Installed as a dependency, our packages lie beside us.
  if (path.basename(path.dirname(packageRoot)) === 'node_modules') files.push(path.dirname(packageRoot));
  return [...files, nativePath(''), path.dirname(unpackedPrograms)];
}

function deviceFiles(need: DeviceNeed, env: NodeJS.ProcessEnv): Pick<View, 'sysfs' | 'nodes' | 'simulated'> {
  const simulated = need !== 'cpu' && need !== 'nvidia' && need ? absolutePaths(env.ZESCOPE_SIMULATOR_STATE) : [];
  // Under WSL every GPU is behind one node. The libraries that Windows lends are in /usr/lib/wsl.
  const intel = [...filesIn('/dev/dri', /renderD|by-path/), '/dev/dxg'];
  const nvidia = filesIn('/dev', /^nvidia/);
  const opencl = [...intel, '/dev/kfd'];
  const nodes = need
    ? { cpu: [], 'level-zero': intel, nvidia: [...nvidia, '/dev/dxg'], opencl, any: [...nvidia, ...opencl] }[need]
    : [];
  const sysfs = nodes.some(existsSync)
    ? ['/sys/devices', '/sys/bus', '/sys/class', '/sys/dev', '/sys/module']
    : ['/sys/devices/system'];
  return { sysfs, nodes, simulated };
}

export interface ViewRequest {
  program: string;
  env: NodeJS.ProcessEnv;
  device: DeviceNeed;
}

export interface View {
  system: string[];
  /** zescope's own files, and toolchains outside the system's folders. */
  extra: string[];
  sysfs: string[];
  /** Device nodes. Like the simulator's state files, they are writable, and may not exist. */
  nodes: string[];
  simulated: string[];
}

/** Those that exist, less what another holds, and less any folder that is too wide to show. */
function outermost(wanted: string[], system: string[]): string[] {
  const personal = [os.homedir(), os.tmpdir(), '/tmp', '/etc', '/var', '/run'].map(realName);
  return [...new Set(wanted.map((file) => path.resolve(file)))]
    .filter((file) => !system.some((folder) => isWithin(file, folder)) && existsSync(file))
    .filter((file) => !personal.some((folder) => isWithin(folder, realName(file))))
    .filter((file, _, all) => !all.some((other) => other !== file && isWithin(file, other)));
}

export function viewOf({ program, env, device }: ViewRequest): View {
  const system = SYSTEM.filter(existsSync);
  const wanted = [
    ...programFiles(program, env),
    ...packageFiles(),
    ...(program === process.execPath ? addonFiles(nativePath('clock.node'), env) : []),
    ...absolutePaths(env.LD_LIBRARY_PATH),
    ...(device ? [...driverFiles(env), ...absolutePaths(env.ZESCOPE_SIMULATOR_CATALOGUE)] : []),
  ];
  return { system, extra: outermost(wanted, system), ...deviceFiles(device, env) };
}

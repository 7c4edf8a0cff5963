// What a sandboxed process can see of the machine, as bubblewrap's arguments. Whatever is not named here is absent.
import { existsSync, lstatSync, readlinkSync, realpathSync, statSync } from 'node:fs';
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
];

const isWithin = (file: string, folder: string): boolean => file === folder || file.startsWith(path.join(folder, '/'));
const realName = (file: string): string => attempt(() => realpathSync(file)) ?? file;

function packageFiles(): string[] {
  const files = ['package.json', 'dist', 'node_modules'].map((name) => path.join(packageRoot, name));
  // Installed as a dependency, our packages lie beside us.
  if (path.basename(path.dirname(packageRoot)) === 'node_modules') files.push(path.dirname(packageRoot));
  return [...files, nativePath(''), path.dirname(unpackedPrograms)];
}

function deviceArguments(need: DeviceNeed, env: NodeJS.ProcessEnv): string[] {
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
  return [
    ...sysfs.flatMap((folder) => ['--ro-bind-try', folder, folder]),
    ...nodes.flatMap((node) => ['--dev-bind-try', node, node]),
    ...simulated.flatMap((file) => ['--bind-try', file, file]),
  ];
}

export interface ViewRequest {
  program: string;
  env: NodeJS.ProcessEnv;
  device: DeviceNeed;
  /** Hidden even where it lies inside something that is shown. */
  dataDir: string;
}

/** Those that exist, less what another holds, and less any folder that is too wide to show. */
function outermost(wanted: string[], system: string[]): string[] {
  const personal = [os.homedir(), os.tmpdir(), '/tmp', '/etc', '/var', '/run'].map(realName);
  return [...new Set(wanted.map((file) => path.resolve(file)))]
    .filter((file) => !system.some((folder) => isWithin(file, folder)) && existsSync(file))
    .filter((file) => !personal.some((folder) => isWithin(folder, realName(file))))
    .filter((file, _, all) => !all.some((other) => other !== file && isWithin(file, other)));
}

/** A program finds its libraries and resources from where it really is, so another name for it stays a link. */
function mountOf(file: string, shown: string[]): string[] {
  const real = realName(file);
  const isLink = real !== file && statSync(file).isFile() && shown.some((other) => isWithin(real, other));
  return isLink ? ['--symlink', real, file] : ['--ro-bind', file, file];
}

export function viewArguments({ program, env, device, dataDir }: ViewRequest): string[] {
  const system = SYSTEM.filter(existsSync);
  const isLink = (file: string): boolean => path.dirname(file) === '/' && lstatSync(file).isSymbolicLink();
  const wanted = [
    ...programFiles(program, env),
    ...packageFiles(),
    ...(program === process.execPath ? addonFiles(nativePath('clock.node'), env) : []),
    ...absolutePaths(env.LD_LIBRARY_PATH),
    ...(device ? [...driverFiles(env), ...absolutePaths(env.ZESCOPE_SIMULATOR_CATALOGUE)] : []),
  ];
  const extra = outermost(wanted, system);
  const data = realName(dataDir);
  const shown = [...system.filter((file) => !isLink(file)), ...extra];
  const dataInView = shown
    .filter((folder) => existsSync(data) && isWithin(data, realName(folder)))
    .map((folder) => path.join(folder, path.relative(realName(folder), data)));
  return [
    ...system.flatMap((file) => (isLink(file) ? ['--symlink', readlinkSync(file), file] : ['--ro-bind', file, file])),
    ...extra.flatMap((file) => mountOf(file, shown)),
    ...dataInView.flatMap((folder) => ['--tmpfs', folder]),
    ...deviceArguments(device, env),
  ];
}

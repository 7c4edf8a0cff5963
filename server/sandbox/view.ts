// What a sandboxed process can see of the machine, as bubblewrap's arguments. Whatever is not named here is absent.
import { existsSync, lstatSync, readFileSync, readdirSync, readlinkSync, realpathSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { DeviceKind } from '../../shared/model/device.ts';
import { nativePath, packageRoot } from '../paths.ts';
import { findProgram } from '../programs.ts';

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
/** Programs that a runner or a driver starts by name. */
const HELPERS = ['ocloc', 'llvm-spirv-15', 'llvm-link-15', 'clang-15'];
const VARIABLES =
  /^(PATH|LD_LIBRARY_PATH|(ZE[ST]?|OCL|OPENCL|POCL|OCLGRIND|IGC|CUDA|ZESCOPE_SIMULATOR)_\w+|ZESCOPE_(NATIVE_DIR|OCLOC))$/;

const isWithin = (file: string, folder: string): boolean => !path.relative(folder, file).split(path.sep).includes('..');
const filesIn = (folder: string): string[] =>
  existsSync(folder) ? readdirSync(folder).map((name) => path.join(folder, name)) : [];
const absolutePaths = (list = ''): string[] => list.split(path.delimiter).filter((entry) => path.isAbsolute(entry));

export function visibleVariables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  // Intel's driver names its debug settings in CamelCase, and reads them only when this is set.
  const isDriverSetting = (name: string): boolean =>
    env.NEOReadDebugKeys === '1' && /^[A-Z]+[a-z]+[A-Z][A-Za-z]+$/.test(name);
  return Object.fromEntries(Object.entries(env).filter(([name]) => VARIABLES.test(name) || isDriverSetting(name)));
}

/** A program installed outside /usr, with the libraries beside it. */
function programFiles(name: string, env: NodeJS.ProcessEnv): string[] {
  const file = findProgram(name, env);
  if (!file) return [];
  const real = realpathSync(file);
  const prefix = path.resolve(real, '../..');
  return [
    file,
    real,
    ...(path.basename(path.dirname(real)) === 'bin' ? ['lib', 'lib64'].map((lib) => path.join(prefix, lib)) : []),
  ];
}

function packageFiles(): string[] {
  const files = ['package.json', 'dist', 'node_modules'].map((name) => path.join(packageRoot, name));
  // Installed as a dependency, our packages lie beside us.
  if (path.basename(path.dirname(packageRoot)) === 'node_modules') files.push(path.dirname(packageRoot));
  return [...files, nativePath('')];
}

function driverFiles(env: NodeJS.ProcessEnv): string[] {
  const vendors =
    env.OCL_ICD_VENDORS && path.isAbsolute(env.OCL_ICD_VENDORS) ? env.OCL_ICD_VENDORS : '/etc/OpenCL/vendors';
  const icds = (vendors.endsWith('.icd') ? [vendors] : filesIn(vendors)).filter(
    (file) => file.endsWith('.icd') && existsSync(file),
  );
  const libraries = icds.flatMap((file) => absolutePaths(readFileSync(file, 'utf8').trim()));
  const linkerFolders = filesIn('/etc/ld.so.conf.d').flatMap((file) =>
    existsSync(file) ? readFileSync(file, 'utf8').split('\n').flatMap(absolutePaths) : [],
  );
  return [
    vendors,
    ...libraries.map((library) => path.dirname(library)),
    ...linkerFolders,
    ...absolutePaths(env.ZESCOPE_SIMULATOR_CATALOGUE),
  ];
}

function deviceArguments(need: DeviceNeed, env: NodeJS.ProcessEnv): string[] {
  const simulated = need !== 'cpu' && need !== 'nvidia' && need ? absolutePaths(env.ZESCOPE_SIMULATOR_STATE) : [];
  const renderNodes = filesIn('/dev/dri').filter((node) => /renderD|by-path/.test(node));
  const nvidiaNodes = filesIn('/dev').filter((node) => node.startsWith('/dev/nvidia'));
  const other = [...renderNodes, '/dev/kfd', '/dev/dxg'];
  const nodes = need
    ? { cpu: [], 'level-zero': renderNodes, nvidia: nvidiaNodes, opencl: other, any: [...nvidiaNodes, ...other] }[need]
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

export function viewArguments({ program, env, device, dataDir }: ViewRequest): string[] {
  const system = SYSTEM.filter(existsSync);
  const isLink = (file: string): boolean => path.dirname(file) === '/' && lstatSync(file).isSymbolicLink();
  const wanted = [
    ...[program, env.ZESCOPE_OCLOC ?? [], HELPERS].flat().flatMap((name) => programFiles(name, env)),
    ...packageFiles(),
    ...absolutePaths(env.LD_LIBRARY_PATH),
    ...(device ? driverFiles(env) : []),
  ];
  const extra = [...new Set(wanted)]
    .filter(
      (file) => existsSync(file) && !isWithin(os.homedir(), file) && !system.some((folder) => isWithin(file, folder)),
    )
    .filter((file, _, all) => !all.some((other) => other !== file && isWithin(file, other)));
  const showsData = existsSync(dataDir) && [...system, ...extra].some((folder) => isWithin(dataDir, folder));
  return [
    ...system.flatMap((file) => (isLink(file) ? ['--symlink', readlinkSync(file), file] : ['--ro-bind', file, file])),
    ...extra.flatMap((file) => ['--ro-bind', file, file]),
    ...(showsData ? ['--tmpfs', dataDir] : []),
    ...deviceArguments(device, env),
  ];
}

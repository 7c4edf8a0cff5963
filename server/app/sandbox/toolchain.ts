// The files that a program or a driver needs when it is installed outside /usr: in a conda, Spack or module prefix.
import { existsSync, readFileSync, readdirSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../../shared/base/errors.ts';
import { findProgram, programFolders } from '../../system/programs.ts';
import { remember } from '../../../shared/base/remember.ts';
import { absolutePaths, openClDrivers } from '../../system/files.js';
import { outputOf } from '../../system/query.js';

/** A prefix may be a home folder or ~/.local, so the rest of it stays hidden. */
const PREFIX_PARTS = ['lib', 'lib64', 'share/pocl', 'etc/OpenCL'];
/** Programs that a runner or a driver starts. */
const HELPERS = /^(ocloc|clang|llvm-spirv|(\w+-conda-linux-gnu-)?ld(\.bfd|\.lld)?)(-[\d.]+)?$/;
/** Libraries that are opened by name, so that nothing lists them as its dependencies. */
const OPENED = /^lib(ze_loader|ze_intel_gpu|OpenCL|igc|igdfcl|igdmd|igdml|ocloc)\.so(\.\d)?$/;
const IN_SYSTEM = /^\/(usr|s?bin|lib(32|64)?)\//;

export function filesIn(folder: string, pattern = /./): string[] {
  const names = attempt(() => readdirSync(folder)) ?? [];
  return names.filter((name) => pattern.test(name)).map((name) => path.join(folder, name));
}

/** The file, and every name on the way to the one that it really is. */
function namesOf(file: string): string[] {
  const target = attempt(() => readlinkSync(file));
  if (target === undefined) return [file, realpathSync(file)];
  return [file, ...namesOf(path.resolve(realpathSync(path.dirname(file)), target))];
}

function prefixOf(file: string): string | undefined {
  return /^(.+)\/(bin|lib(64)?(\/[^/]+)?)$/.exec(path.dirname(file))?.[1];
}

const linked = new Map<string, string[]>();

/** Spack keeps each dependency in a prefix of its own, which only the run paths in the binaries name. */
function linkedFiles(file: string, { LD_LIBRARY_PATH }: NodeJS.ProcessEnv): string[] {
  return remember(linked, `${file} ${statSync(file).mtimeMs} ${LD_LIBRARY_PATH}`, () => {
    const trace = outputOf(['ldd', file], { LD_LIBRARY_PATH, LD_DEBUG: 'libs' });
    const found = (pattern: RegExp): string[] => [...trace.matchAll(pattern)].map(([, text]) => text);
    const libraries = found(/^\t(?:.* => )?(\/.*) \(0x/gm);
    const runPaths = found(/search path=(.*?)\t+\(R(?:UN)?PATH from/g).flatMap((list) => absolutePaths(list));
    const names = libraries.filter((library) => existsSync(library)).flatMap((library) => namesOf(library));
    return [...new Set([...names.map((name) => path.dirname(name)), ...runPaths].map((name) => path.resolve(name)))];
  });
}

/** The file, what it links to, and what lies beside it in its prefix. */
function withNeeds(file: string | undefined, env: NodeJS.ProcessEnv): string[] {
  if (!file || !existsSync(file)) return [];
  const [names, real] = [namesOf(file), realpathSync(file)];
  if (IN_SYSTEM.test(real)) return names;
  const prefix = prefixOf(real);
  return [...names, ...linkedFiles(real, env), ...(prefix ? PREFIX_PARTS.map((part) => path.join(prefix, part)) : [])];
}

export function programFiles(name: string, env: NodeJS.ProcessEnv): string[] {
  return withNeeds(findProgram(name, env), env);
}

/** A library opens others from its own folder, and starts the helpers of its own prefix. */
function libraryFiles(file: string, env: NodeJS.ProcessEnv): string[] {
  if (!existsSync(file)) return [];
  const real = realpathSync(file);
  const prefix = IN_SYSTEM.test(real) ? undefined : prefixOf(real);
  const helpers = prefix ? filesIn(path.join(prefix, 'bin'), HELPERS) : [];
  return [path.dirname(file), path.dirname(real), ...[file, ...helpers].flatMap((each) => withNeeds(each, env))];
}

/** What one of our own addons was linked with, which a toolchain's compiler finds through a run path. */
export function addonFiles(file: string, env: NodeJS.ProcessEnv): string[] {
  return existsSync(file) ? linkedFiles(file, env) : [];
}

/** The loaders, the drivers that they would load, and the programs that those start. */
export function driverFiles(env: NodeJS.ProcessEnv): string[] {
  const openCl = openClDrivers(env);
  const ownFolders = [...absolutePaths(env.LD_LIBRARY_PATH), ...absolutePaths(env.ZEL_LIBRARY_PATH)];
  const libraries = openCl.libraries.flatMap((name) =>
    path.isAbsolute(name) ? name : ownFolders.map((folder) => path.join(folder, name)),
  );
  const linkerFolders = filesIn('/etc/ld.so.conf.d').flatMap(
    (file) => attempt(() => absolutePaths(readFileSync(file, 'utf8'), '\n')) ?? [],
  );
  return [
    ...openCl.registers.flatMap((place) =>
      [place, ...filesIn(place, /\.icd$/).filter((file) => existsSync(file))].flatMap(namesOf),
    ),
    ...ownFolders,
    ...linkerFolders,
    ...[
      ...libraries,
      ...absolutePaths(env.ZE_ENABLE_ALT_DRIVERS, ','),
      ...ownFolders.flatMap((folder) => filesIn(folder, OPENED)),
    ].flatMap((library) => libraryFiles(library, env)),
    ...programFolders(env).flatMap((folder) => filesIn(folder, HELPERS).flatMap((file) => withNeeds(file, env))),
    ...(env.ZESCOPE_OCLOC ? programFiles(env.ZESCOPE_OCLOC, env) : []),
  ];
}

import { existsSync, lstatSync, readlinkSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Backend, Confinement } from './backend.ts';
import { prlimitOptions, sandboxLimits } from './limits.ts';
import { isWithin, realName } from './view.ts';

const HOME = '/tmp/home';

/** A program finds its libraries and resources from where it really is, so another name for it stays a link. */
function mountOf(file: string, shown: string[]): string[] {
  const real = realName(file);
  const isLink = real !== file && statSync(file).isFile() && shown.some((other) => isWithin(real, other));
  return isLink ? ['--symlink', real, file] : ['--ro-bind', file, file];
}

function mounts({ view: { system, extra, sysfs, nodes, simulated }, dataDir }: Confinement): string[] {
  const isLink = (file: string): boolean => path.dirname(file) === '/' && lstatSync(file).isSymbolicLink();
  const data = realName(dataDir);
  const shown = [...system.filter((file) => !isLink(file)), ...extra];
  const dataInView = shown
    .filter((folder) => existsSync(data) && isWithin(data, realName(folder)))
    .map((folder) => path.join(folder, path.relative(realName(folder), data)));
  return [
    ...system.flatMap((file) => (isLink(file) ? ['--symlink', readlinkSync(file), file] : ['--ro-bind', file, file])),
    ...extra.flatMap((file) => mountOf(file, shown)),
    ...dataInView.flatMap((folder) => ['--tmpfs', folder]),
    ...sysfs.flatMap((folder) => ['--ro-bind-try', folder, folder]),
    ...nodes.flatMap((node) => ['--dev-bind-try', node, node]),
    ...simulated.flatMap((file) => ['--bind-try', file, file]),
  ];
}

/** Namespaces of its own, in which only the view is mounted. */
export function bubblewrap(bwrap: string, prlimit: string): Backend {
  const confine: Backend['confine'] = (confinement) => {
    const { folder, cache } = confinement;
    const prefix = [
      ...[bwrap, '--unshare-all', '--die-with-parent', '--new-session', '--cap-drop', 'ALL', '--hostname', 'sandbox'],
      ...['--proc', '/proc', '--dev', '/dev'],
      ...['/tmp', '/dev/shm'].flatMap((scratch) => ['--size', String(sandboxLimits.scratchBytes), '--tmpfs', scratch]),
      ...mounts(confinement),
      ...(cache ? ['--bind', cache, HOME] : ['--dir', HOME]),
      ...['--bind', folder, folder],
      // Root may write some of /proc with no capability at all, and the other two are memory with no size limit.
      ...['/proc', '/dev', '/'].flatMap((mount) => ['--remount-ro', mount]),
      ...['--chdir', folder, prlimit, ...prlimitOptions(sandboxLimits.tasks)],
    ];
    return { prefix, home: HOME };
  };
  return { name: 'bubblewrap', confine };
}

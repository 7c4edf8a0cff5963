import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { rootOf } from './paths.js';

const SYSTEM = ['usr', 'etc', 'var', 'bin', 'sbin', 'lib', 'lib64'];
const npmFolder = path.resolve(realpathSync(process.execPath), '../../lib/node_modules/npm');

/**
 * Shows a file or folder at a path that any user can reach. Bubblewrap would make the folders above it private.
 * @param {string} from
 * @param {{ to?: string, writable?: boolean }} [options]
 * @returns {string[]}
 */
export function show(from, { to = from, writable = false } = {}) {
  return ['--dir', path.dirname(to), writable ? '--bind' : '--ro-bind-try', from, to];
}

/**
 * The start of a bubblewrap command that runs inside a root, as its root user and with this machine's Node.
 * @param {import('./paths.js').Suite} suite
 * @param {{ writable?: boolean }} [options]
 * @returns {string[]}
 */
export function enter(suite, { writable = false } = {}) {
  const system = SYSTEM.flatMap((name) => {
    const folder = path.join(rootOf(suite), name);
    if (lstatSync(folder).isSymbolicLink()) return ['--symlink', readlinkSync(folder), `/${name}`];
    return [writable ? '--bind' : '--ro-bind', folder, `/${name}`];
  });
  return [
    ...['bwrap', '--die-with-parent', '--cap-add', 'ALL', ...system],
    // Bubblewrap's own /proc has parts covered, and the kernel then refuses a user's sandbox a /proc of its own.
    ...['--bind', '/proc', '/proc', '--dev', '/dev'],
    ...['/tmp', '/dev/shm', '/run'].flatMap((folder) => ['--perms', '1777', '--tmpfs', folder]),
    ...['--tmpfs', '/usr/local/bin', '--ro-bind', process.execPath, '/usr/local/bin/node'],
    ...(existsSync(npmFolder)
      ? [...show(npmFolder, { to: '/opt/npm' }), '--symlink', '/opt/npm/bin/npm-cli.js', '/usr/local/bin/npm']
      : []),
    ...['--setenv', 'PATH', '/usr/local/bin:/usr/bin:/usr/sbin'],
  ];
}

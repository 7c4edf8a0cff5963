// A copy of the project in the sid root, set up by `npm start` as a user's would be.
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { root, run, say } from '../../scripts/setup/shell.js';
import { outputOf } from '../../server/system/query.js';
import { enter, show } from './enter.js';
import { sidCheckout } from './paths.js';

/** Their packages are the same on any Debian, and SQLite takes minutes to compile. */
export const checkoutMounts = [
  ...show(sidCheckout, { writable: true }),
  ...show(path.join(root, 'node_modules'), { to: path.join(sidCheckout, 'node_modules'), writable: true }),
];

function copySources() {
  mkdirSync(sidCheckout, { recursive: true });
  for (const name of readdirSync(sidCheckout).filter((name) => !['build', 'dist'].includes(name)))
    rmSync(path.join(sidCheckout, name), { recursive: true });
  const files = outputOf(['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard']).split('\0');
  for (const file of files.filter((file) => file && existsSync(path.join(root, file))))
    cpSync(path.join(root, file), path.join(sidCheckout, file), { preserveTimestamps: true });
}

/** @returns {Promise<string>} What `npm start` said. */
export async function setUpSidCheckout() {
  say('Running `npm start` in the sid root');
  copySources();
  const network = ['/etc/resolv.conf', '/etc/hosts'].flatMap((file) => show(file));
  const { ok, output } = await run(
    [
      ...[...enter('sid', { writable: true }), ...network, ...show('/sys'), ...checkoutMounts],
      ...['--chdir', sidCheckout, '--setenv', 'HOME', '/tmp', '--unsetenv', 'NODE_EXTRA_CA_CERTS'],
      // Nothing here is timed, and it compiles in half the time this way.
      ...['--setenv', 'CXXFLAGS', '-O0'],
      ...['npm', 'start', '--', '--help'],
    ],
    { quiet: true },
  );
  if (!ok) throw new Error(`\`npm start\` failed in the sid root:\n${output.slice(-4000)}`);
  return output;
}

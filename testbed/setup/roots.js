// Debian roots that hold what a user of an Intel GPU has before they get zescope.
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { run, say } from '../../scripts/setup/shell.js';
import { outputOf } from '../../server/system/query.js';
import { rootOf } from './paths.js';

const PACKAGES = {
  // `npm start` installs the rest. The stand-in is compiled against the kernel's headers.
  sid: ['libze1', 'libze-intel-gpu1', 'intel-opencl-icd', 'intel-ocloc', 'linux-libc-dev'],
  bookworm: ['libze1', 'intel-opencl-icd', 'libigc-tools', 'clang-15', 'bubblewrap'],
};
const LINKER = 'usr/lib/x86_64-linux-gnu/ld-linux-x86-64.so.2';
/** As long as the name that it replaces. */
export const PRELOAD_LIST = '/usr/ld.so.preload';
export const STAND_IN = '/usr/lib/stand-in.so';

/**
 * zescope's sandbox shows /usr, and neither /etc/ld.so.preload nor LD_PRELOAD. So that it needs no opening for the
 * stand-in, the root's own linker is made to read its list from /usr.
 * @param {import('./paths.js').Suite} suite
 */
export function preparePreload(suite) {
  const linker = path.join(rootOf(suite), LINKER);
  const code = readFileSync(linker, 'latin1');
  if (!code.includes(PRELOAD_LIST))
    writeFileSync(linker, code.replaceAll('/etc/ld.so.preload', PRELOAD_LIST), 'latin1');
  // A machine mounts its own files over these two.
  for (const file of [PRELOAD_LIST, STAND_IN]) writeFileSync(path.join(rootOf(suite), file), '', { flag: 'a' });
}

/** @param {import('./paths.js').Suite} suite */
export async function makeRoot(suite) {
  const folder = rootOf(suite);
  if (existsSync(folder)) return;
  say(`Making a Debian ${suite} root in ${folder}`);
  const draft = `${folder}.draft`;
  rmSync(draft, { recursive: true, force: true });
  mkdirSync(draft, { recursive: true });
  const { ok, output } = await run(
    [
      // Its mounts then end with it, and are never there when a draft is removed.
      ...['unshare', '--mount'],
      ...['mmdebstrap', '--mode=root', '--variant=apt', '--dpkgopt=force-unsafe-io'],
      // A snapshot of sid is as good a test as today's. Its signatures are still checked.
      '--aptopt=Acquire::Check-Valid-Until "false"',
      ...[`--include=${PACKAGES[suite].join()}`, suite, draft],
    ],
    { quiet: true },
  );
  if (!ok) throw new Error(`Debian ${suite} could not be installed:\n${output.slice(-2000)}`);
  renameSync(draft, folder);
}

/**
 * @param {import('./paths.js').Suite} suite
 * @param {string[]} names
 * @returns {Record<string, string>} The upstream version of each that is installed.
 */
export function versionsIn(suite, names) {
  const format = '--showformat=${Package} ${Version}\n';
  const all = outputOf(['dpkg-query', `--admindir=${rootOf(suite)}/var/lib/dpkg`, '--show', format]).split('\n');
  const upstream = all.map((line) =>
    line
      .replace(/ \d+:/, ' ')
      .replace(/-[^- ]+$/, '')
      .split(' '),
  );
  return Object.fromEntries(upstream.filter(([name]) => names.includes(name)));
}

import { spawnSync } from 'node:child_process';

/**
 * What a quick command prints, untranslated. Some fail for one argument and still answer for the rest.
 * @param {string[]} command
 * @param {NodeJS.ProcessEnv} [variables]
 * @returns {string}
 */
export function outputOf([program, ...args], variables) {
  const env = { PATH: '/usr/bin:/bin:/usr/sbin:/sbin', LC_ALL: 'C', ...variables };
  return spawnSync(program, args, { env, encoding: 'utf8', maxBuffer: 2 ** 26, timeout: 60_000 }).stdout ?? '';
}

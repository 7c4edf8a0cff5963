import { run, say, tool } from './shell.js';
import { fingerprint, isStamped, stamp } from './stamps.js';

const sources = { server: ['server'], web: ['web'], bench: ['bench', 'server', 'web'] };

/** @param {keyof typeof sources} name */
export async function bundle(name) {
  const state = () => fingerprint([...sources[name], 'shared', 'package-lock.json', 'vite.config.ts', `dist/${name}`]);
  if (isStamped(name, state())) return;
  say(`Building ${name}/`);
  const mode = name === 'web' ? 'production' : name;
  const { ok } = await run([tool('vite'), 'build', '--mode', mode, '--logLevel', 'warn'], {
    env: { NODE_ENV: 'production' },
  });
  if (!ok) throw new Error(`${name}/ did not build.`);
  stamp(name, state());
}

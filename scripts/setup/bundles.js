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

/** The types of the client that the package exports. */
export async function declareClient() {
  const state = () => fingerprint(['server/client', 'shared', 'dist/types']);
  if (isStamped('types', state())) return;
  say('Building the client’s types');
  const { ok } = await run([tool('tsc'), '--project', 'server/client']);
  if (!ok) throw new Error('The client’s types did not build.');
  stamp('types', state());
}

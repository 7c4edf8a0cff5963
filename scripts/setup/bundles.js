import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { root, run, say, tool } from './shell.js';
import { fingerprint, isStamped, stamp } from './stamps.js';

const sources = { server: ['server'], web: ['web'], bench: ['bench', 'server', 'web', 'testbed'] };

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

/** The schemas of the answers in /api/v1/openapi.json. */
export async function describeAnswers() {
  const state = () => fingerprint(['shared', 'scripts/answer-schemas.js', 'dist/api']);
  if (isStamped('answers', state())) return;
  // TypeScript is not there until the npm packages are installed.
  const { answerSchemas } = await import('../answer-schemas.js');
  mkdirSync(path.join(root, 'dist/api'), { recursive: true });
  writeFileSync(path.join(root, 'dist/api/answers.json'), JSON.stringify(answerSchemas()));
  stamp('answers', state());
}

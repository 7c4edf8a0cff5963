// `npm run bench` runs every benchmark, and `npm run bench -- NAME [ARGS…]` one.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { bundle } from './setup/bundles.js';
import { setUp } from './setup/index.js';
import { root, say } from './setup/shell.js';

const [chosen, ...args] = process.argv.slice(2);
const names = readdirSync(path.join(root, 'bench'), { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.entry.ts'))
  .map((file) => path.basename(file, '.entry.ts'));
if (chosen && !names.includes(chosen)) {
  say(`There is no benchmark "${chosen}". They are: ${names.join(', ')}.`);
  process.exit(2);
}

await setUp();
await bundle('bench');
for (const name of chosen ? [chosen] : names) {
  console.log(`\n== ${name}`);
  const program = path.join(root, 'dist/bench', `${name}.js`);
  if (spawnSync(process.execPath, [program, ...args], { cwd: root, stdio: 'inherit' }).status !== 0)
    process.exitCode = 1;
}

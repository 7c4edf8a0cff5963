// `npm run bench` runs every benchmark, and `npm run bench -- NAME [ARGS…]` one.
import { spawnSync } from 'node:child_process';
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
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

// Benchmarks need the tests' browser and helper programs.
await setUp({ forTests: true });
await bundle('bench');

const verdictsFile = path.join(root, 'build/bench-verdicts');
writeFileSync(verdictsFile, '');
const env = { ...process.env, ZESCOPE_BENCH_VERDICTS: verdictsFile };
const failed = [];
for (const name of chosen ? [chosen] : names) {
  console.log(`\n== ${name}`);
  const program = path.join(root, 'dist/bench', `${name}.js`);
  if (spawnSync(process.execPath, [program, ...args], { cwd: root, env, stdio: 'inherit' }).status !== 0)
    failed.push(name);
}

/** @type {{ title: string, result: string, text: string, met: boolean }[]} */
const verdicts = readFileSync(verdictsFile, 'utf8')
  .split('\n')
  .filter(Boolean)
  .map((line) => JSON.parse(line));
const misses = verdicts.filter(({ met }) => !met);
if (verdicts.length > 0) console.log(`\n${verdicts.length - misses.length} of ${verdicts.length} targets were met.`);
for (const { title, result, text } of misses) console.log(`MISSED  ${title}: ${result}. The target is ${text}.`);
if (failed.length > 0) {
  say(`These failed, or got a wrong result: ${failed.join(', ')}.`);
  process.exitCode = 1;
}

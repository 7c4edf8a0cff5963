import { nativeSources } from './native-sources.js';
import { run, tool } from './setup/shell.js';

const results = [
  await run([tool('prettier'), '--write', '--log-level', 'warn', '.']),
  await run(['clang-format-15', '-i', ...nativeSources]),
];
process.exitCode = results.every(({ ok }) => ok) ? 0 : 1;

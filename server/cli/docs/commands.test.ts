// Runs the shell blocks of each page, in order, in a scratch folder.
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { findProgram } from '../../system/programs.ts';
import { testEnv } from '../../testing/environment.ts';
import { commandTree } from '../command-tree.ts';
import { blocksOf, commandsIn, pages, proseOf } from './testing/pages.ts';
import { Reader } from './testing/reader.ts';

const PAGE_TIMEOUT_MS = 900_000;

/** Of these, only the zescope part is parsed. */
const NOT_RUN = [
  { pattern: /^npm (start|test|run build)\b/, reason: 'it sets up the machine, or runs this test' },
  { pattern: /^npx vitest /, reason: 'it runs tests' },
  { pattern: /^npm (pack|install)\b/, reason: 'the tests of installing do it' },
  { pattern: /^npm run bench\b/, reason: 'no test measures time' },
  { pattern: /\bID\b/, reason: 'the reader takes the id from an earlier output' },
  { pattern: /--host 0\.0\.0\.0/, reason: 'it would open a port to the network' },
  { pattern: /https:\/\/chat\.example/, reason: 'it would post to another machine' },
  { pattern: /self-check$/, reason: 'it needs an Intel GPU' },
  { pattern: /h100-heating\.py/, reason: 'it needs an H100' },
];

const commandsOf = (page: string) => blocksOf(page).flatMap(commandsIn);

function isRun(command: string) {
  if (command.includes(' curl ')) return findProgram('curl', testEnv) !== undefined;
  return !NOT_RUN.some(({ pattern }) => pattern.test(command));
}

/** A verdict on two separate runs depends on what else the machine was doing, so there the printed one decides. */
function exitCodeOf(command: string, output: string) {
  if (!command.endsWith('# exits with the code of its verdict'))
    return Number(/# .*exits with (\d+)/.exec(command)?.[1] ?? 0);
  return { pass: 0, regression: 1, inconclusive: 4 }[/^(pass|regression|inconclusive): /m.exec(output)?.[1]];
}

async function parseOnly(command: string) {
  const rest = /\bzescope ([^|;&]*)/.exec(command.replace(/^npm start --/, 'zescope serve').replace(/ #.*/, ''))?.[1];
  if (!rest) return;
  const words = execFileSync('bash', ['-c', `printf '%s\\0' ${rest}`], { encoding: 'utf8' });
  const tree = commandTree();
  for (const each of tree.family) if (each.subcommands.length === 0) each.action(() => {});
  await tree.parseAsync(words.split('\0').slice(0, -1), { from: 'user' });
}

test.each(pages.filter((page) => commandsOf(page).length > 0))(
  'the commands of %s work',
  async (page) => {
    const reader = new Reader();
    for (const block of blocksOf(page)) {
      if (block.file) reader.save(block.file, block.text);
      for (const command of commandsIn(block)) {
        if (isRun(command)) {
          const { code, output } = await reader.type(command);
          expect(code, `${command}\n${output.slice(-2000)}`).toBe(exitCodeOf(command, output));
        } else {
          await expect(parseOnly(command), command).resolves.toBeUndefined();
        }
      }
    }
  },
  PAGE_TIMEOUT_MS,
);

test('each reason for not running a command is still needed', () => {
  const commands = pages.flatMap(commandsOf);
  expect(NOT_RUN.filter(({ pattern }) => !commands.some((command) => pattern.test(command)))).toEqual([]);
});

test('the commands and flags that sentences name exist', () => {
  const { family } = commandTree();
  const wrong = pages.flatMap((page) =>
    [...proseOf(page).matchAll(/`(zescope\s+[a-z][^`]*)`/g)].flatMap(([, mention]) => {
      const words = mention.split(/\s--\s/)[0].split(/\s+/);
      const command = family.findLast(({ fullName }) => `${words.join(' ')} `.startsWith(`${fullName} `))!;
      const flags = [command, ...command.subcommands].flatMap(({ options }) => options.map(({ long }) => long));
      const known =
        command.parent && words.every((word) => !word.startsWith('--') || [...flags, '--help'].includes(word));
      return known ? [] : `${page}: ${mention}`;
    }),
  );
  expect(wrong).toEqual([]);
});

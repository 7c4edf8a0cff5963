import { group as groupBy } from 'd3-array';
import { expect, test } from 'vitest';
import { commandTree } from './command-tree.ts';

const commands = commandTree().family;

// The examples are in docs/cli.md too, and docs/commands.test.ts runs them from there.
test.each(commands.map((command) => [command.fullName, command] as const))(
  'the help of `%s` has an example, explains everything, and fits 80 columns',
  (name, command) => {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text), getOutHelpWidth: () => 80 }).outputHelp();
    expect(help).toMatch(new RegExp(`\nExamples:\n  ${name}[ \n]`));
    expect([...command.options, ...command.registeredArguments].filter(({ description }) => !description)).toEqual([]);
    expect(help.split('\n').filter((line) => line.length > 80)).toEqual([]);
  },
);

test('a flag has one short form, and one long form, in all commands', () => {
  const options = commands.flatMap((command) => command.options);
  const spellings = (key: 'short' | 'long') =>
    [...groupBy(options, (option) => option[key])]
      .filter(([flag]) => flag !== undefined)
      .map(([, same]) => [...new Set(same.map(({ short, long }) => `${short} ${long}`))]);
  expect([...spellings('short'), ...spellings('long')].filter(({ length }) => length > 1)).toEqual([]);
});

test.each([
  ['recordigns', "Unknown command 'recordigns'. Did you mean recordings?", 'zescope --help'],
  ['recordings remvoe a', "Unknown command 'zescope recordings remvoe'.", 'Did you mean remove?'],
  ['--json devices', "Unknown option '--json'.", 'Options go after the command'],
  ['self-check --simulate', "'--simulate <model>' argument missing.", 'arc, max, igpu'],
  ['record -o a ls -l', "Unknown option '-l'.", 'put -- before the program'],
  ['run', "Missing required argument 'file'.", 'zescope run --help'],
  ['run example:gem', 'They are imbalance, gemm, reduction, spmv and stencil.', ''],
  ['run k.cl --arg 4', "'--arg <name=value>' argument '4' is invalid. It must have the form NAME=VALUE.", 'run --help'],
  ['run k.cl --timeout 5', "'--timeout <duration>' argument '5' is invalid. It is not a duration.", 'run --help'],
  ['compare a b --retries x', 'It must be a whole number from 0 to 10.', 'compare --help'],
  ['devices --server lab:7420', 'It must be an http or https URL', 'devices --help'],
  ['record -o a -e ,', "'-e, --event <events>' argument ',' is invalid. It is empty.", 'record --help'],
  ['users role ci root', 'Allowed choices are viewer, runner, admin.', 'zescope users role --help'],
])('`zescope %s` is bad input, with its cause and a way on', async (line, cause, fix) => {
  const error = await commandTree()
    .parseAsync(line.split(' '), { from: 'user' })
    .catch((failure) => failure);
  expect([error.kind, error.message, error.fix ?? '']).toEqual([
    'input',
    expect.stringContaining(cause),
    expect.stringContaining(fix),
  ]);
});

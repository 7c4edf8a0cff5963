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
  ['self-check --simulate', "'--simulate <model>' argument missing.", 'max, igpu'],
  ['recordings --json ad a', "Unknown command 'zescope recordings ad'.", 'Did you mean add?'],
  ['record -o a ls -l', "'-l' may be for zescope or for ls.", 'put -- before the program'],
  ['record -o a ./app -o results.csv', "'-o' may be for zescope or for ./app.", 'put -- before the program'],
  ['run', "Missing required argument 'file'.", 'zescope run --help'],
  ['run example:gem', 'They are imbalance, gemm, reduction, spmv, stencil, subgroups and dpas.', ''],
  ['run k.cl --arg 4', "'--arg <name=value>' argument '4' is invalid. It must have the form NAME=VALUE.", 'run --help'],
  ['run k.cl --timeout 5', "'--timeout <duration>' argument '5' is invalid. It is not a duration.", 'run --help'],
  ['compare a b --retries x', 'It must be a whole number from 0 to 10.', 'compare --help'],
  ['devices --server lab:7420', 'It must be an http or https URL', 'devices --help'],
  ['record -o a -e ,', "'-e, --event <counters>' argument ',' is invalid. It is empty.", 'record --help'],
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

test.each([
  ['recordings --json add a', 'zescope recordings add', ['a'], { json: true }],
  ['recordings --name list add a', 'zescope recordings add', ['a'], { name: 'list' }],
  ['recordings --data-dir remove', 'zescope recordings list', [], { dataDir: 'remove' }],
  ['users --role=admin --data-dir d add list', 'zescope users add', ['list'], { role: 'admin', dataDir: 'd' }],
  ['examples -o here copy gemm', 'zescope examples copy', ['gemm'], { output: 'here' }],
  ['alerts --json remove a', 'zescope alerts remove', ['a'], { json: true }],
  ['leases --device 0 release', 'zescope leases release', [], { device: '0' }],
  ['record -o a -- ./app -o b', 'zescope record', ['./app', '-o', 'b'], { output: 'a' }],
  ['record -o a ./app input', 'zescope record', ['./app', 'input'], { output: 'a' }],
])('`zescope %s` is `%s`', async (line, fullName, args, options) => {
  const tree = commandTree();
  let ran;
  for (const each of tree.family.filter(({ subcommands }) => subcommands.length === 0))
    each.action(() => void (ran = { fullName: each.fullName, args: each.args, options: each.opts() }));
  await tree.parseAsync(line.split(' '), { from: 'user' });
  expect(ran).toMatchObject({ fullName, args, options });
});

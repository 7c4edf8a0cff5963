// The generated parts of docs/cli.md and docs/api.md.
import { Help, type Argument, type Option } from 'commander';
import { group as groupBy } from 'd3-array';
import * as z from 'zod';
import type { Endpoint } from '../../../../shared/protocol/endpoint.ts';
import { listed } from '../../../../shared/base/words.ts';
import { routes } from '../../../api/routes.ts';
import { commandTree } from '../../command-tree.ts';
import type { CliCommand } from '../../command.ts';
import { paragraphs } from '../../terminal/text.ts';
import { anchorOf } from './pages.ts';

const help = new Help();
const code = (text: string) => `\`${text}\``;
const link = (heading: string, text = heading) => `[${text}](#${anchorOf(heading)})`;
/** Flags, and what Markdown would take for emphasis or a link, are set as code. */
const marked = (text: string) =>
  text.replace(/`[^`]*`|(?<!\S)-{1,2}[a-zA-Z][\w-]*|\S*(?:[*[]|__|~)\S*?(?=[,)]?(?:\s|$))/g, (part) =>
    part.startsWith('`') ? part : code(part),
  );

function table(header: string[], rows: string[][]) {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return rows.length === 0 ? '' : [line(header), `|${'---|'.repeat(header.length)}`, ...rows.map(line)].join('\n');
}

const argumentName = (argument: Argument) => argument.name().toUpperCase() + (argument.variadic ? '…' : '');
const argumentRow = (argument: Argument) => [code(argumentName(argument)), marked(help.argumentDescription(argument))];
const optionRow = (option: Option) => [
  code(option.flags),
  marked(help.optionDescription(option)) + (option.mandatory ? ' (required)' : ''),
];

function usageOf({ fullName, registeredArguments }: CliCommand) {
  const names = registeredArguments.map((each) => (each.required ? argumentName(each) : `[${argumentName(each)}]`));
  return code([fullName, ...names].join(' '));
}

/** The groups of options that several commands take, each as the first command to take all of it has it. */
function sharedGroupsOf(root: CliCommand) {
  const groups = root.family.flatMap(({ options }) => [...groupBy(options, (option) => option.helpGroupHeading)]);
  return [...groupBy(groups, ([heading]) => heading)]
    .filter(([heading, uses]) => heading && uses.length > 1)
    .map(([heading, uses]) => ({
      heading: heading!,
      title: heading!.replace(/:$/, ''),
      rows: uses.map(([, options]) => options.map(optionRow)).sort((a, b) => b.length - a.length)[0],
    }));
}

function commandSection(command: CliCommand, shared: ReturnType<typeof sharedGroupsOf>) {
  const sharedRows = new Set(shared.flatMap(({ rows }) => rows.map(String)));
  const rowsOf = ({ registeredArguments, options }: CliCommand) => [
    ...registeredArguments.map(argumentRow),
    ...options.map(optionRow).filter((row) => !sharedRows.has(String(row))),
  ];
  const subcommandRows = command.subcommands.flatMap((each) => [
    [`**${usageOf(each)}**`, marked(each.description())],
    ...rowsOf(each),
  ]);
  const groups = shared
    .slice(1)
    .filter(({ heading }) => command.options.some((each) => each.helpGroupHeading === heading));
  const also =
    groups.length > 0 ? ` It takes the ${listed(groups.map(({ title }) => link(title, title.toLowerCase())))}.` : '';
  return paragraphs(
    `### ${command.name()}`,
    (command.registeredArguments.length > 0 ? `${usageOf(command)}. ` : '') + marked(command.description()) + also,
    table([subcommandRows.length > 0 ? 'Subcommand' : 'Takes', 'Meaning'], [...rowsOf(command), ...subcommandRows]),
    ['```sh', ...command.family.flatMap(({ exampleLines }) => exampleLines), '```'].join('\n'),
  );
}

export function commandReference() {
  const root = commandTree();
  const shared = sharedGroupsOf(root);
  const groups = [...groupBy(root.subcommands, (command) => command.helpGroup().replace(/:$/, ''))];
  const contents = groups.map(([title, commands]) => [title, commands.map((each) => link(each.name())).join(', ')]);
  return paragraphs(
    table(['For', 'Commands'], contents),
    ...shared.flatMap(({ title, rows }) => [`## ${title}`, table(['Option', 'Meaning'], rows)]),
    '## Every command',
    ...root.subcommands.map((command) => commandSection(command, shared)),
  );
}

/** Those that are not in the path. */
function fieldsOf({ input, path }: Endpoint) {
  const { properties = {}, required = [] } = z.toJSONSchema(input, { io: 'input', unrepresentable: 'any' });
  const names = Object.keys(properties).filter((name) => !path.split('/').includes(`:${name}`));
  return names.map((name) => code(required.includes(name) ? name : `${name}?`)).join(' ');
}

export function routeReference() {
  const endpoints = routes.map(({ endpoint }) => endpoint).sort((a, b) => a.path.localeCompare(b.path, 'en'));
  const rows = endpoints.map((each) => [code(`${each.method} ${each.path}`), each.role, each.summary, fieldsOf(each)]);
  return table(['Route', 'Role', 'Does', 'Input'], rows);
}

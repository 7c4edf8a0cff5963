import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Example } from '../../../shared/api/kernels.ts';
import { ZescopeError } from '../../../shared/base/errors.ts';
import { listed } from '../../../shared/base/words.ts';
import { EXAMPLE_PREFIX, findExample, launchFileOf, readExamples } from '../../kernels/examples.ts';
import { explained } from '../../system/file-errors.ts';
import { CliCommand } from '../command.ts';
import { option } from '../options/values.ts';
import type { Outcome, Session } from '../session.ts';
import { formatTable, prose } from '../terminal/table.ts';
import { paragraphs } from '../terminal/text.ts';

const NEXT_STEPS = `To run one:   zescope run ${EXAMPLE_PREFIX}gemm\nTo edit one:  zescope examples copy gemm`;

function list(): Outcome {
  const examples = readExamples().map((example) => {
    const { id, title, description } = example;
    return { id, title, description, file: launchFileOf(example) };
  });
  const rows = examples.map(({ id, title, description }) => [id, `${title}. ${description}`]);
  return { json: { examples }, text: () => paragraphs(formatTable(['Name', prose('Shows')], rows), NEXT_STEPS) };
}

/** The launch file and its sources, by name. The path to the schema would lead nowhere from a copy. */
function filesOf(example: Example): [name: string, text: string][] {
  const launchText = readFileSync(launchFileOf(example), 'utf8').replace(/^ *"\$schema".*\n/m, '');
  return [[`${example.id}.json`, launchText], ...Object.entries(example.launch.files)];
}

function refuseReplacing(file: string, text: string): void {
  if (!existsSync(file) || explained('read', file, () => readFileSync(file, 'utf8')) === text) return;
  throw new ZescopeError('input', `${file} is already there, and differs from the example.`, {
    fix: 'Move it, or choose another folder with -o.',
  });
}

function copy({ options: { output } }: Session<{ output: string }>, names: string[]): Outcome {
  const examples = names.length > 0 ? names.map(findExample) : readExamples();
  const texts = new Map(examples.flatMap(filesOf).map(([name, text]) => [path.join(output, name), text]));
  for (const [file, text] of texts) refuseReplacing(file, text);
  explained('write', output, () => mkdirSync(output, { recursive: true }));
  for (const [file, text] of texts) explained('write', file, () => writeFileSync(file, text));
  const files = [...texts.keys()];
  return { json: { files }, text: () => `Wrote ${listed(files, 'and', Infinity)}.\nTo run: zescope run ${files[0]}` };
}

export const examplesCommand = (): CliCommand =>
  new CliCommand(
    'examples',
    'list and copy the example kernels',
    `Every command that takes a kernel also takes ${EXAMPLE_PREFIX}NAME.`,
  ).addSubcommands(
    new CliCommand('list', 'list the examples').examples('zescope examples list').runs(list),
    new CliCommand('copy', 'copy examples, to edit them', 'It never replaces a file that differs.')
      .argument('[name...]', 'which examples (default: all)')
      .addOptions(option('-o, --output <folder>', 'where to write').default('.'))
      .examples('zescope examples copy gemm')
      .runs(copy),
  );

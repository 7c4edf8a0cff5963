import { listed } from '../../../shared/base/words.ts';
import { EXAMPLE_PREFIX, copyExamples, launchFileOf, readExamples } from '../../kernels/examples.ts';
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

async function copy({ options: { output } }: Session<{ output: string }>, names: string[]): Promise<Outcome> {
  const files = await copyExamples(names, output);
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

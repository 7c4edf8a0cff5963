// Each command loads its code when it runs, so that the others start without the importers.
import { Option, type Command } from 'commander';
import { addLaunchOptions, addMeasuringOptions, repeated } from '../launch-options.ts';
import { addRangeOptions } from '../recordings/arguments.ts';
import { defineAction, type Outcome, type Session } from '../session.ts';
import { examples } from '../text.ts';

const ANY_FILE = 'a recording, its id in the library, or any file that can be imported';

function lazyAction<Options, Arguments extends unknown[]>(
  command: Command,
  load: () => Promise<(session: Session<Options>, ...positional: Arguments) => Promise<Outcome>>,
): void {
  defineAction<Options, Arguments>(command, async (session, ...positional) => (await load())(session, ...positional));
}

function addRecord(program: Command): void {
  const command = program
    .command('record')
    .description('record counters and telemetry: for a time, until Ctrl-C, or while a program runs')
    .argument('[program...]', 'after --, a program to run; zescope exits with its code')
    .requiredOption('-o, --output <file>', 'the recording to write')
    .option('-e, --events <events>', 'metrics, groups or presets, with commas between (default: overview)', repeated)
    .addOption(new Option('--no-counters', 'record telemetry only').conflicts('events'))
    .option('--period <time>', 'the time between samples of the counters, such as 1ms')
    .option('--duration <time>', 'stop recording after this long, such as 5s')
    .option('--name <name>', 'its name in the library (default: the file’s)')
    .option('--trace', 'also record each Level Zero kernel and copy of the program')
    .addOption(
      new Option('--per-kernel', 'trace, with a metric query around each kernel in place of sampling')
        .implies({ trace: true })
        .conflicts(['period', 'counters']),
    )
    .addOption(
      new Option('--kernel <name>', 'trace only kernels with this in their name; may be repeated')
        .argParser(repeated)
        .implies({ trace: true }),
    )
    .addHelpText(
      'after',
      examples(
        'zescope record --simulate arc -e ComputeBasic --period 1ms --duration 5s -o run.zescope',
        'zescope record -o train.zescope -- python train.py',
        'zescope record --per-kernel --kernel gemm -e ComputeBasic -o gemm.zescope -- ./solver',
      ),
    );
  lazyAction(command, async () => (await import('../recordings/record.ts')).record);
}

function addSummary(program: Command): void {
  const command = program
    .command('summary')
    .description('summarize a recording, or output of unitrace, oneprof, xpu-smi, intel_gpu_top or your own timers')
    .argument('<file>', ANY_FILE)
    .addHelpText(
      'after',
      examples('zescope summary run.zescope --from 1s --to 2s', 'zescope summary trace.json --json'),
    );
  lazyAction(addRangeOptions(command), async () => (await import('../recordings/files.ts')).summary);
}

function addExport(program: Command): void {
  const command = program
    .command('export')
    .description('write a recording as CSV, Parquet or a Chrome trace')
    .argument('<file>', ANY_FILE)
    .requiredOption('-o, --output <file>', 'the file to write')
    .addOption(new Option('--format <format>', '(default: by the extension)').choices(['csv', 'parquet', 'chrome']))
    .addOption(
      new Option('--part <part>', 'for CSV and Parquet (default: threads, if any)').choices(['values', 'threads']),
    )
    .addHelpText('after', examples('zescope export run.zescope --format chrome -o run.json'));
  lazyAction(addRangeOptions(command), async () => (await import('../recordings/files.ts')).exportCommand);
}

function addCompare(program: Command): void {
  const command = program
    .command('compare')
    .description('tell whether a kernel got slower: exits 0 for a pass, 1 for a regression, 4 if inconclusive')
    .argument('<base>', 'a launch file, a .cl file or a recording')
    .argument('<new>', 'another of the same kind')
    .option('--threshold <percent>', 'the slowdown to tolerate', '2%')
    .option('--markdown <file>', 'write a Markdown report')
    .option('--junit <file>', 'write a JUnit report')
    .option('--budget <time>', 'how long one attempt may collect times (default: 10s)')
    .option('--retries <count>', 'attempts after the first (default: 3)')
    .addHelpText(
      'after',
      examples(
        'zescope compare main/gemm.json gemm.json --junit gate.xml',
        'zescope compare before.zescope after.zescope --threshold 5%',
      ),
    );
  addMeasuringOptions(addLaunchOptions(command));
  command.options.find(({ long }) => long === '--repeats')!.description =
    'the least number of timed launches of each (default: 24)';
  lazyAction(command, async () => (await import('../recordings/compare.ts')).compare);
}

function addLibrary(program: Command): void {
  const library = program.command('recordings').description('list and manage the library of recordings');
  const command = (usage: string, description: string): Command =>
    library.command(usage, { isDefault: usage.startsWith('list') }).description(description);
  const actions = () => import('../recordings/library.ts');
  const named = ['--name <name>', 'its name in the library'] as const;
  lazyAction(command('list [words...]', 'list them, or search for words'), async () => (await actions()).list);
  lazyAction(
    command('add <file>', 'add a recording, or import a file').option(...named),
    async () => (await actions()).add,
  );
  lazyAction(
    command('get <id>', 'copy one to a file').requiredOption('-o, --output <file>', 'the file to write'),
    async () => (await actions()).get,
  );
  lazyAction(
    command('save <time>', 'save the last 30s, say, of a server’s live view').option(...named),
    async () => (await actions()).save,
  );
  lazyAction(command('rename <id> <name>', 'rename one'), async () => (await actions()).rename);
  lazyAction(addRangeOptions(command('note <id> <text>', 'annotate a range')), async () => (await actions()).note);
  lazyAction(command('delete <id>', 'move one to the trash'), async () => (await actions()).remove);
  lazyAction(command('restore <id>', 'take one out of the trash'), async () => (await actions()).restore);
}

export function addRecordingCommands(program: Command): void {
  for (const add of [addRecord, addSummary, addExport, addCompare, addLibrary]) add(program);
}

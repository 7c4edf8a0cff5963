import type { Command } from 'commander';
import { ZescopeError } from '../../../shared/errors.ts';
import { formatBytes } from '../../../shared/units.ts';
import type { Capture } from '../../capture/capture.ts';
import type { Selection } from '../../capture/spool.ts';
import { repeated } from '../launch-options.ts';
import { checkProgram, runProgram } from '../recordings/program.ts';
import { defineAction, type CommonOptions } from '../session.ts';
import { examples, formatTable, printable } from '../text.ts';

interface CaptureOptions {
  output: string;
  kernel?: string[];
  launch?: string[];
}

/** The program chooses its own device, and runs here. */
const NOT_FOR_CAPTURE = ['server', 'device', 'simulate'] as const;

const listed = (values: string[]): string[] => [
  ...new Set(values.flatMap((value) => value.split(',')).map((item) => item.trim())),
];

function selectionFrom(options: CaptureOptions & CommonOptions): Selection {
  const misplaced = NOT_FOR_CAPTURE.find((name) => options[name] !== undefined);
  if (misplaced) {
    throw new ZescopeError('input', `capture takes no --${misplaced}: the program runs here, on its own device.`, {
      fix: 'Give it to `zescope run`, with the launch file.',
    });
  }
  const [kernels, launches] = [listed(options.kernel ?? []), listed(options.launch ?? ['1'])];
  if (kernels.includes('')) throw new ZescopeError('input', '--kernel needs a kernel’s name.');
  const wrong = launches.find((text) => !/^[1-9]\d{0,14}$/.test(text));
  if (wrong !== undefined) throw new ZescopeError('input', `--launch takes whole numbers from 1, not "${wrong}".`);
  return { kernels, launches: launches.map(Number).sort((a, b) => a - b) };
}

function captureText({ captured, kernels }: Capture): string {
  if (captured.length === 0) return 'No launch was captured.';
  const rows = captured.map(({ kernel, launch, global, local, bytes, file }) => [
    kernel,
    `${launch} of ${kernels.find(({ name }) => name === kernel)!.launches}`,
    global.join(),
    local?.join() ?? 'any',
    formatBytes(bytes),
    file,
  ]);
  const notes = captured.flatMap(({ file, notes }) => notes.map((note) => `${file}: ${note}`));
  const table = formatTable(['Kernel', 'Launch', 'Global', 'Local', 'Data', 'File'], rows, [4]);
  const replay = `To replay one: zescope run ${captured[0].file}`;
  return printable([table, notes.join('\n'), replay].filter(Boolean).join('\n\n'));
}

export function addCaptureCommand(program: Command): void {
  const command = program
    .command('capture')
    .description('save an OpenCL program’s launches, with their real inputs and outputs, as launch files')
    .argument('<program...>', 'after --, the program to run; zescope exits with its code')
    .requiredOption('-o, --output <folder>', 'where to write; nothing in it is overwritten')
    .option('--kernel <names>', 'only these kernels, with commas between (default: all)', repeated)
    .option('--launch <numbers>', 'which launches of each kernel, such as 3 or 1,100 (default: 1)', repeated)
    .addHelpText(
      'after',
      examples(
        'zescope capture -o launches -- ./solver matrix.mtx',
        'zescope capture --kernel spmv --launch 20 -o launches -- ./solver matrix.mtx',
      ),
    );
  defineAction<CaptureOptions, [string[]]>(command, async ({ app, options }, words) => {
    const selection = selectionFrom(options);
    checkProgram(words[0], app.config.env);
    const [{ capture }, { warn }] = await Promise.all([
      import('../../capture/capture.ts'),
      import('../recordings/summary-text.ts'),
    ]);
    const found = await capture(app, selection, options.output, (env) =>
      runProgram(words, env, { keepOffStdout: options.json }),
    );
    warn(found.skipped.map(({ kernel, launch, reason }) => `Launch ${launch} of ${kernel} was not saved. ${reason}`));
    warn(found.warnings);
    return { json: found, text: () => captureText(found), exitCode: found.exitCode };
  });
}

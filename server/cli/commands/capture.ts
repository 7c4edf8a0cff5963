import type { Command } from 'commander';
import { ZescopeError } from '../../../shared/base/errors.ts';
import { formatBytes } from '../../../shared/base/units.ts';
import { capture, type Capture } from '../../kernels/capture/capture.ts';
import { CliCommand } from '../command.ts';
import { list, option, wholeNumber } from '../options/values.ts';
import type { Outcome, Session } from '../session.ts';
import { warn } from '../terminal/stderr.ts';
import { formatTable, numeric, prose } from '../terminal/table.ts';
import { paragraphs } from '../terminal/text.ts';
import { checkProgram, runProgram } from '../wrapped-program.ts';

interface CaptureOptions {
  output: string;
  kernel?: string[];
  launch?: number[];
}

const launchNumbers = (text: string, earlier: number[] = []): number[] => [
  ...earlier,
  ...list(text).map(wholeNumber(1)),
];

/** The program chooses its own device, and runs here. */
function refuseDeviceOptions(command: Command): void {
  const misplaced = ['server', 'device', 'simulate'].find((name) => command.getOptionValueSource(name) === 'cli');
  if (!misplaced) return;
  throw new ZescopeError('input', `capture takes no --${misplaced}: the program runs here, on its own device.`, {
    fix: 'Give it to `zescope run`, with the launch file.',
  });
}

function describe({ captured, kernels }: Capture): string {
  if (captured.length === 0) return 'No launch was captured.';
  const rows = captured.map(({ kernel, launch, global, local, bytes, file }) => [
    kernel,
    `${launch} of ${kernels.find(({ name }) => name === kernel)!.launches}`,
    global.join(),
    local?.join() ?? 'any',
    formatBytes(bytes),
    file,
  ]);
  return paragraphs(
    formatTable([prose('Kernel'), 'Launch', 'Global', 'Local', numeric('Data'), prose('File')], rows),
    captured.flatMap(({ file, notes }) => notes.map((note) => `${file}: ${note}`)).join('\n'),
    `To replay one: zescope run ${captured[0].file}`,
  );
}

async function captureLaunches(session: Session<CaptureOptions>, program: string[]): Promise<Outcome> {
  const { output, kernel = [], launch = [1] } = session.options;
  checkProgram(session, program);
  const selection = { kernels: [...new Set(kernel)], launches: [...new Set(launch)].sort((a, b) => a - b) };
  const found = await capture(session.app, selection, output, (env) => runProgram(session, program, env));
  warn(...found.skipped.map(({ kernel, launch, reason }) => `Launch ${launch} of ${kernel} was not saved. ${reason}`));
  warn(...found.warnings);
  return { json: found, text: () => describe(found), exitCode: found.exitCode };
}

export const captureCommand = (): CliCommand =>
  new CliCommand(
    'capture',
    'save an OpenCL program’s launches, to replay them',
    'Each becomes a launch file, with its real inputs and outputs. zescope exits with the program’s code. The ' +
      'program chooses its own device, so --device, --server and --simulate do not apply.',
  )
    .argument('<program...>', 'after --, the program to run')
    .addOptions(
      option('-o, --output <folder>', 'where to write; nothing in it is overwritten').makeOptionMandatory(),
      option('--kernel <names>', 'only these kernels (default: all)', list),
      option('--launch <numbers>', 'which launches of each kernel, such as 3 or 1,100 (default: 1)', launchNumbers),
    )
    .examples('zescope capture -o launches -- ./my-opencl-app')
    .hook('preAction', refuseDeviceOptions)
    .runs(captureLaunches);

import path from 'node:path';
import { downloadBuffer, getGeneratedSource, runKernel } from '../../../shared/api/kernels.ts';
import { ZescopeError } from '../../../shared/base/errors.ts';
import type { Launch } from '../../../shared/kernels/launch.ts';
import type { RunResult } from '../../../shared/kernels/result.ts';
import { listed } from '../../../shared/base/words.ts';
import { writeOutput } from '../../system/atomic-write.ts';
import { saveRun } from '../../recordings/kernel-runs.ts';
import { CliCommand } from '../command.ts';
import { exitCodes } from '../exit-codes.ts';
import { download } from '../../app/file-api.ts';
import { loadLaunch } from '../../kernels/launch-file.ts';
import { dataFilesIn } from '../../kernels/launch-inputs.ts';
import { checkOutputs, identityOf } from '../files/outputs.ts';
import { countersOption } from '../options/common.ts';
import { kernelArgument, measuringFrom, timedOptions, type TimedOptions } from '../options/launch.ts';
import { assignments, duration, option, secondsOf } from '../options/values.ts';
import { runJob, type Outcome, type Session } from '../session.ts';
import { warn } from '../terminal/stderr.ts';
import { describeRun } from '../text/run.ts';

interface RunOptions extends TimedOptions {
  event?: string[];
  probes: boolean;
  verdict?: boolean;
  experiments: boolean;
  experimentTime?: number;
  output?: string;
  save?: Record<string, string>;
  saveSource?: string;
}

function checkRunOutputs({ output, saveSource, save = {} }: RunOptions, file: string, launch: Launch): void {
  const beside = (files: object): string[] => Object.keys(files).map((name) => path.resolve(path.dirname(file), name));
  const sources = [file, ...beside(launch.files)];
  const outputs = { '-o': output, '--save-source': saveSource };
  checkOutputs(outputs, [...sources, ...beside(launch.data)]);
  // A buffer may replace a data file, as when one run's output is the next one's input.
  checkOutputs(
    { ...outputs, ...Object.fromEntries(Object.entries(save).map(([name, target]) => [`--save ${name}`, target])) },
    sources,
  );
}

async function saveBuffer(session: Session, { id, buffers }: RunResult, name: string, file: string): Promise<void> {
  if (!Object.hasOwn(buffers, name)) {
    const names = listed(Object.keys(buffers), 'and', Infinity);
    throw new ZescopeError('input', `--save names "${name}", and the buffers are ${names}.`);
  }
  await download(session, downloadBuffer, { run: id, name, format: /\.npy$/i.test(file) ? 'npy' : 'bin' }, file);
}

async function writeOutputs(
  session: Session<RunOptions>,
  folder: string,
  launch: Launch,
  result: RunResult,
): Promise<void> {
  const { output, saveSource, save = {}, device } = session.options;
  if (output) await saveRun(output, { result, launch });
  if (saveSource) {
    const { text } = await session.api.call(getGeneratedSource, { launch, device, form: result.probe?.form });
    await writeOutput(saveSource, text);
  }
  const failedAgainst = result.expected?.verdict === 'different' ? dataFilesIn([launch.expected]) : [];
  for (const [name, file] of Object.entries(save)) {
    if (failedAgainst.some((expected) => identityOf(path.resolve(folder, expected)) === identityOf(file))) {
      warn(
        `${name} was not saved: ${file} holds the expected output, and this run differs. To renew it, save under another name and rename that.`,
      );
    } else await saveBuffer(session, result, name, file);
  }
}

async function run(session: Session<RunOptions>, file: string): Promise<Outcome> {
  const { options } = session;
  const launch = loadLaunch(file, options);
  checkRunOutputs(options, file, launch);
  const result = await runJob(session, runKernel, {
    ...measuringFrom(options),
    launch,
    events: options.event,
    probes: options.probes,
    verdict: options.verdict,
    experiments: options.experiments,
    experimentSeconds: secondsOf(options.experimentTime),
    keepOutputs: options.save !== undefined,
  });
  await writeOutputs(session, path.dirname(file), launch, result);
  // A script wants the figures. The tables, and the sources, are for -o.
  const { tables, launch: _launch, ...json } = result;
  const differs = [result.expected, result.probe?.outputs].some((check) => check?.verdict === 'different');
  return { json, text: () => describeRun(result), exitCode: differs ? exitCodes.failedCheck : exitCodes.success };
}

export const runCommand = (): CliCommand =>
  new CliCommand(
    'run',
    'run a kernel, time each hardware thread, and say what is slow',
    'It exits with 1 if the outputs are not the expected ones, or if the probes changed them.',
  )
    .addArgument(kernelArgument())
    .addOptions(
      countersOption('counters to measure around the launch'),
      option('--no-probes', 'time the kernel as it is, with no thread records'),
      option('--verdict', 'gather all the evidence, even if ZESCOPE_VERDICT is off'),
      option('--no-verdict', 'leave out the instruction mix, assembly, ceilings and experiments'),
      option('--no-experiments', 'give each gain as a bound, without timing variants of the kernel'),
      option('--experiment-time <duration>', 'for all experiments together (default: 3s)', duration),
      option('-o, --output <file>', 'keep the run as a recording'),
      option('--save <buffer=file>', 'write a buffer’s output as .npy or raw bytes', assignments()),
      option('--save-source <file>', 'write the source with its probes'),
      ...timedOptions(),
    )
    .examples(
      'zescope run example:gemm -o gemm.zescope',
      "zescope run gemm.cl --global 16,16 --arg n=64 \\\n    --arg 'a=n*n:random' --arg 'b=n*n:random' --arg 'c=n*n'",
    )
    .runs(run);

import { createWriteStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { ReadableStream } from 'node:stream/web';
import type { Command } from 'commander';
import type { Api } from '../../../shared/api/endpoint.ts';
import { HttpApi } from '../../../shared/api/http-api.ts';
import { followJob } from '../../../shared/api/jobs.ts';
import { downloadBuffer, getGeneratedSource, runKernel, sweepKernel } from '../../../shared/api/kernels.ts';
import { ZescopeError, messageOf } from '../../../shared/errors.ts';
import { splitList } from '../../kernels/plan/expression.ts';
import type { Download } from '../../route.ts';
import {
  addLaunchOptions,
  addMeasuringOptions,
  assignment,
  loadLaunch,
  measuringFrom,
  repeated,
  type LaunchOptions,
  type MeasuringOptions,
} from '../launch-options.ts';
import { refuseOverwriting } from '../overwriting.ts';
import { describeRun, describeSweep } from '../run-text.ts';
import { defineAction } from '../session.ts';
import { examples } from '../text.ts';

interface RunOptions extends LaunchOptions, MeasuringOptions {
  event?: string[];
  probes: boolean;
  output?: string;
  save?: string[];
  saveSource?: string;
}

interface SweepOptions extends LaunchOptions, MeasuringOptions {
  tryLocal?: string[];
  tryDefine?: string[];
}

const FILE_HELP = 'OpenCL C source, or a JSON launch file';

function written(file: string, writing: Promise<void>): Promise<void> {
  return writing.catch((error: unknown) => {
    throw new ZescopeError('input', `Cannot write ${file}: ${messageOf(error)}`);
  });
}

async function saveBuffer(api: Api, run: string, name: string, file: string): Promise<void> {
  const input = { run, name, format: /\.npy$/i.test(file) ? 'npy' : 'bin' } as const;
  const body =
    api instanceof HttpApi
      ? Readable.fromWeb((await api.fetch(api.url(downloadBuffer, input))).body as ReadableStream)
      : ((await api.call(downloadBuffer, input)) as Download).body;
  await written(file, pipeline(body, createWriteStream(file)));
}

function addRunCommand(program: Command): void {
  const command = program
    .command('run')
    .description('run a kernel and time each of its hardware threads')
    .argument('<file>', FILE_HELP);
  addMeasuringOptions(addLaunchOptions(command))
    .option('-e, --event <events>', 'counters to measure around the launch, split by commas', repeated)
    .option('--no-probes', 'time the kernel as it is, with no thread records')
    .option('-o, --output <file>', 'keep the run as a recording')
    .option('--save <buffer=file>', 'write a buffer’s output as .npy or raw bytes', repeated)
    .option('--save-source <file>', 'write the source with its probes')
    .addHelpText(
      'after',
      examples(
        'zescope run examples/gemm.json',
        'zescope run saxpy.cl --global n --local 64 --arg n=4096 --arg a=2 --arg x=n:iota --arg y=n:1',
      ),
    );
  defineAction<RunOptions, [string]>(command, async ({ api, options, signal, report }, file) => {
    const launch = loadLaunch(file, options);
    const saves = (options.save ?? []).map((text) => assignment(text, '--save'));
    refuseOverwriting({ '-o': options.output, '--save-source': options.saveSource }, [
      file,
      ...Object.keys({ ...launch.files, ...launch.data }).map((name) => path.resolve(path.dirname(file), name)),
    ]);
    const events = (options.event ?? []).flatMap(splitList);
    const request = {
      ...measuringFrom(options),
      launch,
      events,
      probes: options.probes,
      keepOutputs: saves.length > 0,
    };
    const result = await followJob(api, await api.call(runKernel, request), { onProgress: report, signal });

    for (const [name, target] of saves) {
      if (!Object.hasOwn(result.buffers, name)) {
        throw new ZescopeError(
          'input',
          `--save names "${name}", and the buffers are ${Object.keys(result.buffers).join(', ')}.`,
        );
      }
      await saveBuffer(api, result.id, name, target);
    }
    if (options.saveSource) {
      const { text } = await api.call(getGeneratedSource, { launch, device: options.device, form: result.probe?.form });
      await written(options.saveSource, writeFile(options.saveSource, text));
    }
    if (options.output) {
      const { saveRun } = await import('../../recordings/kernel-runs.ts');
      await saveRun(options.output, { result, launch });
    }
    // A script wants the figures. The tables, and the sources, are for -o.
    const { tables, launch: _launch, ...json } = result;
    const failed = [result.expected, result.probe?.outputs].some((check) => check?.verdict === 'different');
    return { json, text: () => describeRun(result), exitCode: failed ? 1 : 0 };
  });
}

function addSweepCommand(program: Command): void {
  const command = program
    .command('sweep')
    .description('rank a kernel’s local sizes and -D values by time, checking its outputs')
    .argument('<file>', FILE_HELP);
  addMeasuringOptions(addLaunchOptions(command))
    .option('--try-local <sizes>', 'a local size to try; give it once for each', repeated)
    .option('--try-define <name=values>', 'values of a macro to try, split by commas', repeated)
    .addHelpText(
      'after',
      examples('zescope sweep examples/gemm.json --try-local 4,4 --try-local 1,1 --try-define ROWS=2,4'),
    );
  defineAction<SweepOptions, [string]>(command, async ({ api, options, signal, report }, file) => {
    const lists = (options.tryDefine ?? []).map((text) => assignment(text, '--try-define'));
    const defines = Object.fromEntries(
      lists.map(([name]) => [name, lists.flatMap(([other, values]) => (other === name ? splitList(values) : []))]),
    );
    const request = { ...measuringFrom(options), launch: loadLaunch(file, options), locals: options.tryLocal, defines };
    const result = await followJob(api, await api.call(sweepKernel, request), { onProgress: report, signal });
    return { json: result, text: () => describeSweep(result) };
  });
}

export function addKernelCommands(program: Command): void {
  addRunCommand(program);
  addSweepCommand(program);
}

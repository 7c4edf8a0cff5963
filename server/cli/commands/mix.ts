import type { Command } from 'commander';
import { parseInput } from '../../../shared/api/endpoint.ts';
import { followJob } from '../../../shared/api/jobs.ts';
import { DEFAULT_BUDGET, measureRoofline, mixRequest, modelMix } from '../../../shared/api/mix.ts';
import { addLaunchOptions, loadLaunch, measuringFrom, type LaunchOptions } from '../launch-options.ts';
import { describeMix } from '../mix-text.ts';
import { defineAction } from '../session.ts';
import { examples } from '../text.ts';
import { addIsaCommand } from './isa.ts';

interface MixOptions extends LaunchOptions {
  width?: number;
  banks?: number;
  optimize?: boolean;
  budget?: number;
  timeout?: string;
  roofline?: boolean;
}

function addMixCommand(program: Command): void {
  const command = addLaunchOptions(program.command('mix'))
    .description('count what a kernel’s wavefronts execute, line by line (modelled; needs no GPU)')
    .argument('<file>', 'an OpenCL C source or a JSON launch file')
    .option('--width <lanes>', 'of a wavefront: 8, 16, 32 or 64 (default: 16)', Number)
    .option('--banks <count>', 'of __local memory (default: 16, or 32 for wider wavefronts)', Number)
    .option('--optimize', 'count after the compiler’s optimiser, not as written')
    .option(
      '--budget <millions>',
      `sample work-groups past this many instructions (default: ${DEFAULT_BUDGET})`,
      Number,
    )
    .option('--timeout <duration>', 'for each launch (default: 60s)')
    .option('--roofline', 'also time it on --device, against ceilings measured there')
    .addHelpText(
      'after',
      examples(
        'zescope mix saxpy.cl --global n --local 64 --arg n=4096 --arg a=2 --arg x=n:random --arg y=n',
        'zescope mix gemm.json --width 32 --roofline',
      ),
    );
  defineAction<MixOptions, [string]>(command, async ({ api, options, signal, report }, file) => {
    const { width, banks, optimize, budget, device } = options;
    const timeoutSeconds = options.timeout === undefined ? undefined : measuringFrom(options).timeoutSeconds;
    const request = parseInput(mixRequest, {
      launch: loadLaunch(file, options),
      width,
      banks,
      optimize,
      budget,
      timeoutSeconds,
    });
    const { launch } = request;
    const following = { signal, onProgress: report };
    const mix = await followJob(api, await api.call(modelMix, request), following);
    const roofline = options.roofline
      ? await followJob(
          api,
          await api.call(measureRoofline, { launch, device, timeoutSeconds, stats: mix.stats }),
          following,
        )
      : undefined;
    return { json: { ...mix, roofline }, text: () => describeMix(mix, launch.files[launch.source], roofline) };
  });
}

export function addMixCommands(program: Command): void {
  addMixCommand(program);
  addIsaCommand(program);
}

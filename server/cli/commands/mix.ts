import { parseInput } from '../../../shared/protocol/endpoint.ts';
import { DEFAULT_INSTRUCTION_BUDGET, measureRoofline, mixRequest, modelMix } from '../../../shared/api/mix.ts';
import { bankCounts, subGroupWidths } from '../../../shared/kernels/mix/result.ts';
import { CliCommand } from '../command.ts';
import { loadLaunch } from '../../kernels/launch-file.ts';
import { kernelArgument, launchOptions, timeoutOption, type LaunchOptions } from '../options/launch.ts';
import { numberAmong, option, positiveNumber, secondsOf } from '../options/values.ts';
import { runJob, type Outcome, type Session } from '../session.ts';
import { describeMix } from '../text/mix.ts';

interface MixOptions extends LaunchOptions {
  width?: number;
  target?: string;
  banks?: number;
  optimize?: boolean;
  instructionBudget?: number;
  timeout?: number;
  roofline?: boolean;
}

async function showMix(session: Session<MixOptions>, file: string): Promise<Outcome> {
  const { width, target, banks, optimize, instructionBudget, timeout, device } = session.options;
  const launch = loadLaunch(file, session.options);
  const timeoutSeconds = secondsOf(timeout);
  const request = parseInput(mixRequest, {
    launch,
    width,
    target,
    device,
    banks,
    optimize,
    instructionBudget,
    timeoutSeconds,
  });
  const mix = await runJob(session, modelMix, request);
  const roofline = session.options.roofline
    ? await runJob(session, measureRoofline, { launch, device, timeoutSeconds, stats: mix.stats })
    : undefined;
  return { json: { ...mix, roofline }, text: () => describeMix(mix, launch.files[launch.source], roofline) };
}

export const mixCommand = (): CliCommand =>
  new CliCommand('mix', 'count what a kernel’s sub-groups execute, line by line', 'It is modelled, and needs no GPU.')
    .addArgument(kernelArgument())
    .addOptions(
      option(
        '--width <lanes>',
        'of a sub-group: 8, 16, 32 or 64 (default: the required or compiled size, or 16)',
        numberAmong(subGroupWidths),
      ),
      option('--target <gpu>', 'count at the width and with the extensions that ocloc has for this GPU'),
      option('--banks <count>', 'of __local memory (default: 16, or 32 for wider sub-groups)', numberAmong(bankCounts)),
      option('--optimize', 'count after the compiler’s optimizer, not as written'),
      option(
        '--instruction-budget <millions>',
        `past this many, sample the work-groups (default: ${DEFAULT_INSTRUCTION_BUDGET})`,
        positiveNumber,
      ),
      timeoutOption('60s'),
      option('--roofline', 'also time it on --device, against ceilings measured there'),
      ...launchOptions(),
    )
    .examples('zescope mix example:reduction --width 32 --instruction-budget 1')
    .runs(showMix);

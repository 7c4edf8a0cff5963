// What to run and how to measure it, for every command that takes a kernel.
import { Argument, InvalidArgumentError, type Option } from 'commander';
import { parseInput } from '../../../shared/protocol/endpoint.ts';
import { measuring, type Measuring, type RegionLines } from '../../../shared/kernels/launch.ts';
import { kernelLimits } from '../../../shared/base/limits.ts';
import { locateExample } from '../../kernels/examples.ts';
import type { LaunchOptions } from '../../kernels/launch-file.ts';
import { under } from './common.ts';
import { assignments, duration, option, positiveNumber, repeated, secondsOf, wholeNumber } from './values.ts';

export type { LaunchOptions };

export interface TimedOptions extends LaunchOptions {
  device?: string;
  warmup?: number;
  repeats?: number;
  timeout?: number;
  pinFrequency?: number;
}

function regions(text: string, earlier: RegionLines[] = []): RegionLines[] {
  const match = /^(.+)=(\d+)(?:-(\d+))?$/.exec(text);
  if (!match) throw new InvalidArgumentError('It must have the form NAME=FIRST-LAST, such as loop=12-20.');
  const [, name, first, last = first] = match;
  return [...earlier, { name, firstLine: Number(first), lastLine: Number(last) }];
}

export const kernelArgument = (
  name = '<file>',
  description = 'OpenCL C source, a JSON launch file, or example:NAME',
): Argument => new Argument(name, description).argParser(locateExample);

export const launchOptions = (): Option[] =>
  under('Launch options:', [
    option('--kernel <name>', 'the kernel, if the source has several'),
    option('--global <sizes>', 'work-items in 1 to 3 dimensions, such as 1024,1024 or "roundup(n,64)"'),
    option('--local <sizes>', 'the work-group’s size (default: one that divides the global size)'),
    option('--arg <name=value>', 'one for each parameter: n=1024, a=n*n:random, b=@b.npy, tile=256', assignments()),
    option('-D, --define <name[=value]>', 'define a macro', assignments('1')),
    option('-I, --include <folder>', 'look for headers here', repeated),
    option('--options <text>', 'build options, such as -cl-fast-relaxed-math'),
    option('--seed <number>', 'for random fills (default: 0)', wholeNumber(0)),
    option('--timing <buffer[:fields]>', 'where the kernel times itself: info, t:cycles, t:start,end or a:start,b:end'),
    option('--region <name=first-last>', 'time these lines apart', regions),
  ]);

export const timeoutOption = (usual: string): Option =>
  option('--timeout <duration>', `the deadline of each launch (default: ${usual})`, duration);

const measuringOptions = (repeats = 'timed launches (default: half a second of them, 5 to 50)'): Option[] =>
  under('Measuring options:', [
    option(
      '--warmup <count>',
      'untimed launches, of which there is always one (default: 50 ms of them, up to 10)',
      wholeNumber(0, kernelLimits.repeats),
    ),
    option('--repeats <count>', repeats, wholeNumber(1, kernelLimits.repeats)),
    timeoutOption('30s'),
    option('--pin-frequency <MHz>', 'hold the GPU’s clock meanwhile', (text) =>
      positiveNumber(text.replace(/\s*mhz$/i, '')),
    ),
    option('--allow-frequency-control', 'needed for --pin-frequency without --server'),
  ]);

export const timedOptions = (repeats?: string): Option[] => [...launchOptions(), ...measuringOptions(repeats)];

export function measuringFrom({ device, warmup, repeats, timeout, pinFrequency }: TimedOptions): Measuring {
  return parseInput(measuring, { device, warmup, repeats, timeoutSeconds: secondsOf(timeout), pinMHz: pinFrequency });
}

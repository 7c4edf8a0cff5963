// FILE and LAUNCH, for every command that takes a kernel.
import path from 'node:path';
import type { Command } from 'commander';
import { parseInput } from '../../shared/api/endpoint.ts';
import { ZescopeError, messageOf } from '../../shared/errors.ts';
import {
  kernelLimits,
  launch,
  measuring,
  program,
  type Launch,
  type Measuring,
  type Program,
} from '../../shared/kernels/launch.ts';
import { decodeSource } from '../../shared/kernels/text.ts';
import { parseDuration } from '../../shared/units.ts';
import { readInput, withDataFiles, withSourceFiles } from '../kernels/load-launch.ts';

export interface ProgramOptions {
  kernel?: string;
  define?: string[];
  include?: string[];
  options?: string;
}

export interface LaunchOptions extends ProgramOptions {
  global?: string;
  local?: string;
  arg?: string[];
  seed?: string;
  timing?: string;
  region?: string[];
}

export interface MeasuringOptions {
  device?: string;
  warmup?: string;
  repeats?: string;
  timeout?: string;
  pinFrequency?: string;
}

const BINARY_SNIFF_CHARACTERS = 256;

type Fields = Record<string, unknown>;

/** For an option that may be given many times. */
export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function addProgramOptions(command: Command): Command {
  return command
    .option('--kernel <name>', 'the kernel, if the file has several')
    .option('-D, --define <name[=value]>', 'define a macro', repeated)
    .option('-I, --include <folder>', 'look for headers here', repeated)
    .option('--options <text>', 'build options, such as -cl-fast-relaxed-math');
}

export function addLaunchOptions(command: Command): Command {
  return addProgramOptions(command)
    .option('--global <sizes>', 'work-items in 1 to 3 dimensions, such as 1024,1024 or "roundup(n,64)"')
    .option('--local <sizes>', 'the work-group’s size (default: chosen to divide the global size)')
    .option('--arg <name=value>', 'one for each parameter: n=1024, a=n*n:random, b=@b.npy, tile=256', repeated)
    .option('--seed <number>', 'for random fills (default: 0)')
    .option('--timing <buffer[:fields]>', 'where the kernel times itself: info, t:start,end or t:cycles')
    .option('--region <name=first-last>', 'time these lines apart', repeated);
}

export function addMeasuringOptions(command: Command): Command {
  return command
    .option('--warmup <count>', 'untimed launches, of which there is always one (default: 50 ms of them, up to 10)')
    .option('--repeats <count>', 'timed launches (default: half a second of them, from 5 to 50)')
    .option('--timeout <duration>', 'the deadline of each launch (default: 30s)')
    .option('--pin-frequency <MHz>', 'hold the GPU’s clock meanwhile')
    .option('--allow-frequency-control', 'let --pin-frequency change the clock, when there is no server');
}

function numberFrom(option: string, text?: string): number | undefined {
  if (text === undefined) return undefined;
  if (text.trim() && Number.isFinite(Number(text))) return Number(text);
  throw new ZescopeError('input', `${option} takes a number, not "${text}".`);
}

export function measuringFrom({ device, warmup, repeats, timeout, pinFrequency }: MeasuringOptions): Measuring {
  return parseInput(measuring, {
    device,
    warmup: numberFrom('--warmup', warmup),
    repeats: numberFrom('--repeats', repeats),
    timeoutSeconds:
      timeout !== undefined && /[a-z]/i.test(timeout) ? parseDuration(timeout) / 1e9 : numberFrom('--timeout', timeout),
    pinFrequency: numberFrom('--pin-frequency', pinFrequency?.replace(/\s*mhz$/i, '')),
  });
}

/** Splits at the first `=`. */
export function assignment(text: string, option: string, otherwise?: string): [string, string] {
  const at = text.indexOf('=');
  if (at > 0) return [text.slice(0, at).trim(), text.slice(at + 1)];
  if (at < 0 && otherwise !== undefined) return [text, otherwise];
  throw new ZescopeError('input', `${option} takes NAME=VALUE, not "${text}".`);
}

function parseRegion(text: string): Fields {
  const match = /^(.+)=(\d+)(?:-(\d+))?$/.exec(text);
  if (!match) throw new ZescopeError('input', `--region takes NAME=FIRST-LAST, such as loop=12-20, not "${text}".`);
  return { name: match[1], firstLine: Number(match[2]), lastLine: Number(match[3] ?? match[2]) };
}

/** A launch file's fields, or those that stand for a source file. */
function readFields(file: string): Fields {
  const text = decodeSource(readInput(file, kernelLimits.requestBytes / 4));
  if (text.slice(0, BINARY_SNIFF_CHARACTERS).includes('\0\0')) {
    throw new ZescopeError('input', `${file} is not text. Give OpenCL C source, or a JSON launch file.`);
  }
  if (!/^\s*\{/.test(text) && !/\.json$/i.test(file)) return { source: path.basename(file) };
  let fields: unknown;
  try {
    fields = JSON.parse(text);
  } catch (error) {
    throw new ZescopeError('input', `${file} is not valid JSON: ${messageOf(error)}`);
  }
  if (typeof fields === 'object' && fields !== null && 'source' in fields) return fields;
  throw new ZescopeError('input', `${file} is not a launch file: it has no "source".`);
}

/** The file's fields with the options for compiling laid over them. */
function programFields(file: string, options: ProgramOptions): Fields {
  const fields = readFields(file);
  const folder = path.dirname(file);
  const relative = (name: string): string => path.relative(folder, name) || '.';
  const portable = (name: unknown): unknown =>
    typeof name === 'string' && path.isAbsolute(name) ? relative(name) : name;
  const given = parseInput(program, {
    ...fields,
    source: portable(fields.source),
    include: Array.isArray(fields.include) ? fields.include.map(portable) : fields.include,
  });
  const folders = [...(options.include ?? [])];
  const buildOptions = options.options?.replace(/(?<!\S)-I\s*(\S+)/g, (_, name: string) => (folders.push(name), ''));
  const defines = Object.fromEntries((options.define ?? []).map((text) => assignment(text, '-D', '1')));
  return {
    ...fields,
    ...given,
    kernel: options.kernel ?? fields.kernel,
    defines: { ...given.defines, ...defines },
    include: [...given.include, ...folders.map(relative)],
    options: buildOptions ?? given.options,
  };
}

/** For commands that compile a source or launch file without running it. */
export function loadProgram(file: string, options: ProgramOptions = {}): Program & { kernel?: string } {
  const fields = parseInput(program.extend({ kernel: launch.shape.kernel }), programFields(file, options));
  return withSourceFiles(fields, path.dirname(file));
}

/** Reads a source or launch file and all that it refers to. Options override the file. */
export function loadLaunch(file: string, options: LaunchOptions = {}): Launch {
  const fields = programFields(file, options);
  const global = options.global ?? fields.global;
  if (global === undefined) {
    throw new ZescopeError('input', 'The launch has no global size.', { fix: 'Give one, such as --global 1024,1024.' });
  }
  const given = parseInput(launch, {
    ...fields,
    global,
    local: options.local ?? fields.local,
    seed: numberFrom('--seed', options.seed) ?? fields.seed,
    timing: options.timing ?? fields.timing,
    regions: options.region?.map(parseRegion) ?? fields.regions,
  });
  const args = Object.fromEntries((options.arg ?? []).map((text) => assignment(text, '--arg')));
  const typed = Object.values(args).map((value) => value.trim());
  const folder = path.dirname(file);
  return withDataFiles(withSourceFiles({ ...given, args: { ...given.args, ...args } }, folder), (name) =>
    typed.includes(`@${name}`) ? name : path.resolve(folder, name),
  );
}

// A source or launch file, with the command line's options laid over it.
import path from 'node:path';
import type * as z from 'zod';
import { parseInput } from '../../shared/protocol/endpoint.ts';
import { ZescopeError, messageOf } from '../../shared/base/errors.ts';
import { launch, program, type Launch, type Program, type RegionLines } from '../../shared/kernels/launch.ts';
import { isLaunchFile } from '../../shared/kernels/launch-file.ts';
import { kernelLimits } from '../../shared/base/limits.ts';
import { dataFilesIn, isBinaryProgram, withDataFiles, withSourceFiles } from './launch-inputs.ts';
import { readText } from '../system/read-input.ts';
import { refuseMissingExample } from './examples.ts';

/** What overrides a file's fields, named as on the command line. */
export interface LaunchOptions {
  kernel?: string;
  define?: Record<string, string>;
  include?: string[];
  options?: string;
  global?: string;
  local?: string;
  arg?: Record<string, string>;
  seed?: number;
  timing?: string;
  region?: RegionLines[];
}

type Fields = Record<string, unknown>;

/** Node 20 gives a position in the text, and may quote several of its lines. */
function withLine(message: string, text: string): string {
  const lineAt = (position: string): number => text.slice(0, Number(position)).split('\n').length;
  return message
    .replace(/\s+/g, ' ')
    .replace(/in JSON at position (\d+).*/, (_, at: string) => `at line ${lineAt(at)}`);
}

function parseFields<Schema extends z.ZodType>(file: string, schema: Schema, fields: Fields): z.output<Schema> {
  try {
    return parseInput(schema, fields);
  } catch (error) {
    throw new ZescopeError('input', `${file}: ${messageOf(error)}`);
  }
}

/** A launch file's fields, or those that stand for a source file. */
function readFields(file: string): Fields {
  refuseMissingExample(file);
  if (isBinaryProgram(file)) return { source: path.basename(file) };
  const text = readText(file, kernelLimits.requestBytes / 4);
  if (!isLaunchFile(text) && !/\.json$/i.test(file)) return { source: path.basename(file) };
  let fields: unknown;
  try {
    fields = JSON.parse(text);
  } catch (error) {
    throw new ZescopeError('input', `${file} is not valid JSON: ${withLine(messageOf(error), text)}`, {
      fix: /\b(NaN|Infinity)\b/.test(text)
        ? 'JSON has no NaN or Infinity. Write "nan" or "inf", in quotes.'
        : undefined,
    });
  }
  if (typeof fields === 'object' && fields !== null && 'source' in fields) return fields;
  throw new ZescopeError('input', `${file} is not a launch file: it has no "source".`);
}

/** The file's fields with the options for compiling laid over them. */
function programFields(file: string, options: LaunchOptions): Fields {
  const fields = readFields(file);
  const folder = path.dirname(file);
  const relative = (name: string): string => path.relative(folder, name) || '.';
  const portable = (name: unknown): unknown =>
    typeof name === 'string' && path.isAbsolute(name) ? relative(name) : name;
  const given = parseFields(file, program, {
    ...fields,
    source: portable(fields.source),
    include: Array.isArray(fields.include) ? fields.include.map(portable) : fields.include,
  });
  const folders = [...(options.include ?? [])];
  const buildOptions = options.options?.replace(/(?<!\S)-I\s*(\S+)/g, (_, name: string) => (folders.push(name), ''));
  return {
    ...fields,
    ...given,
    kernel: options.kernel ?? fields.kernel,
    defines: { ...given.defines, ...options.define },
    include: [...given.include, ...folders.map(relative)],
    options: buildOptions ?? given.options,
  };
}

/** For commands that compile a source or launch file without running it. */
export function loadProgram(file: string, options: LaunchOptions = {}): Program & { kernel?: string } {
  const fields = parseFields(file, program.extend({ kernel: launch.shape.kernel }), programFields(file, options));
  return withSourceFiles(fields, path.dirname(file));
}

/** Reads a source or launch file and all that it refers to. Options override the file. */
export function loadLaunch(file: string, options: LaunchOptions = {}): Launch {
  const fields = programFields(file, options);
  const global = options.global ?? fields.global;
  if (global === undefined) {
    throw new ZescopeError('input', 'The launch has no global size.', { fix: 'Give one, such as --global 1024,1024.' });
  }
  const given = parseFields(file, launch, {
    ...fields,
    global,
    local: options.local ?? fields.local,
    seed: options.seed ?? fields.seed,
    timing: options.timing ?? fields.timing,
    regions: options.region ?? fields.regions,
  });
  const args = options.arg ?? {};
  const typed = dataFilesIn([args]);
  const folder = path.dirname(file);
  // A data file that was typed is relative to where it was typed, and not to the launch file.
  return withDataFiles(withSourceFiles({ ...given, args: { ...given.args, ...args } }, folder), (name) =>
    typed.includes(name) ? name : path.resolve(folder, name),
  );
}

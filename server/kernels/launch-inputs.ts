// Gathers a launch's files from disk, so that it can travel to a server.
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../shared/base/errors.ts';
import { BINARY_HEAD_BYTES, binaryFormat } from '../../shared/kernels/binary.ts';
import type { Launch, Program } from '../../shared/kernels/launch.ts';
import { kernelLimits } from '../../shared/base/limits.ts';
import { readInput, readText } from '../system/read-input.ts';
import { withoutComments } from './source/conditionals.ts';
import { definesOf } from './source/options.ts';

const INCLUDE = /^([ \t]*#[ \t]*include[ \t]*["<])([^">\n]+)/gm;
const DEFINE = /^[ \t]*#[ \t]*define[ \t]+(\w+)[ \t]+(\S+)[ \t]*$/gm;
/** Where a header may be named through a macro, with or without quotes. */
const MACRO_LINE = /^[ \t]*#[ \t]*(?:define|include[ \t]*\w).*/gm;
const HEADER_NAME = /["<]([^">\s]+\.(?:h|hpp|cl|clh|inc))[">]|([\w./+-]+\.(?:h|hpp|cl|clh|inc))\b/g;

const isFile = (file: string): boolean => attempt(() => statSync(file).isFile()) ?? false;

/** A pipe is left alone, as it can be read only once. */
export function isBinaryProgram(file: string): boolean {
  const descriptor = isFile(file) ? attempt(() => openSync(file, 'r')) : undefined;
  if (descriptor === undefined) return false;
  const head = new Uint8Array(BINARY_HEAD_BYTES);
  attempt(() => readSync(descriptor, head));
  closeSync(descriptor);
  return binaryFormat(head) !== undefined;
}

const readSource = (file: string): string => readText(file, kernelLimits.sourceCharacters);

/** Adds each header that the program's files might include. One that is not found is left for the compiler to miss. */
export function withHeaders<Given extends Program>(program: Given, folder: string): Given {
  const files = { ...program.files };
  const macros = new Map(Object.entries(definesOf(program)));
  const onDisk = (name: string): string => path.resolve(folder, name);

  function include(header: string, from: string): void {
    const names = [path.dirname(from), ...program.include, '.'].map((base) => path.join(base, header));
    const name = names.find((candidate) => Object.hasOwn(files, candidate) || isFile(onDisk(candidate)));
    // Programs often build their kernels from the folder that they run in.
    const file = name ? onDisk(name) : path.resolve(header);
    if (!Object.hasOwn(files, name ?? names[0]) && isFile(file)) add(name ?? names[0], readSource(file));
  }

  function add(name: string, text: string): void {
    if (Object.keys(files).length > kernelLimits.sourceFiles) return;
    const relative = (header: string): string =>
      path.isAbsolute(header) ? path.relative(path.dirname(onDisk(name)), header) : header;
    files[name] = text.replace(INCLUDE, (_, start: string, header: string) => start + relative(header));
    scan(files[name], name);
  }

  function scan(text: string, from: string): void {
    for (const [, , header] of text.matchAll(INCLUDE)) include(header.replaceAll('\\', '/'), from);
    const code = withoutComments(text).replace(/\\\r?\n/g, '');
    for (const [, name, value] of code.matchAll(DEFINE)) if (!macros.has(name)) macros.set(name, value);
    includeNamed(code.match(MACRO_LINE) ?? [], from);
  }

  function includeNamed(lines: string[], from: string): void {
    for (const [, quoted, bare] of lines.join('\n').matchAll(HEADER_NAME)) {
      // Before it is made a string, as in TEXT(FOLDER/common.h), a name's own macros are expanded.
      const headers = quoted ? [quoted] : [bare, bare.replace(/\w+/g, (word) => macros.get(word) ?? word)];
      for (const header of headers) if (!path.isAbsolute(header)) include(header, from);
    }
  }

  for (const [name, text] of Object.entries(program.files)) add(name, text);
  includeNamed(Object.values(definesOf(program)), program.source);
  return { ...program, files };
}

/** Adds the source and its headers. */
export function withSourceFiles<Given extends Program>(program: Given, folder: string): Given {
  // A launch that carries its source is complete: it reads no headers from whoever runs it.
  if (program.binary !== undefined || Object.hasOwn(program.files, program.source)) return program;
  const file = path.resolve(folder, program.source);
  if (isBinaryProgram(file))
    return { ...program, binary: readInput(file, kernelLimits.binaryBytes).toString('base64') };
  const source = readSource(file);
  return withHeaders({ ...program, files: { ...program.files, [program.source]: source } }, folder);
}

/** The files that some arguments or expected outputs name. */
export function dataFilesIn(records: Record<string, unknown>[]): string[] {
  return records
    .flatMap(Object.values)
    .flatMap((value) => (typeof value === 'string' && /^[^@]*?(?:^|:)\s*@(.+)/.exec(value)?.[1].trim()) || []);
}

/** Adds the data files that arguments name. `locate` gives each one's path. */
export function withDataFiles(launch: Launch, locate: (name: string) => string): Launch {
  const data = { ...launch.data };
  for (const name of dataFilesIn([launch.args, launch.expected, ...launch.setup.map(({ args }) => args)])) {
    if (!Object.hasOwn(data, name)) data[name] = readInput(locate(name), kernelLimits.requestBytes);
  }
  return { ...launch, data };
}

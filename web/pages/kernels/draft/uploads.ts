// What a set of dropped or uploaded files does to the draft.
import { parseInput } from '../../../../shared/protocol/endpoint.ts';
import { ZescopeError, messageOf } from '../../../../shared/base/errors.ts';
import { BINARY_HEAD_BYTES, binaryFormat } from '../../../../shared/kernels/binary.ts';
import { launch } from '../../../../shared/kernels/launch.ts';
import { kernelLimits } from '../../../../shared/base/limits.ts';
import { formatBytes } from '../../../../shared/base/units.ts';
import { newContent, type Content, type DataFiles } from './content.ts';

export interface Uploaded {
  content: Content;
  data: DataFiles;
  /** It is another launch, or has lost text of the one before, rather than that one with more files. */
  replaces: boolean;
}

const DATA_FILE = /\.(npy|bin)$/i;
const HEADER_FILE = /\.(h|hh|hpp|clh|inc)$/i;
const LAUNCH_FILE = /\.json$/i;

const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export async function applyUploads(given: File[], content: Content, data: DataFiles): Promise<Uploaded> {
  const module = await moduleAmong(given.filter(({ name }) => !dataNamedIn(content).map(baseName).includes(name)));
  const files = given.filter((file) => file !== module);
  const texts = new Map<string, string>();
  for (const file of files.filter(({ name }) => !DATA_FILE.test(name))) texts.set(file.name, await readText(file));
  const next = startingPoint(texts, content, data);
  if (module) await takeModule(module, next);

  const wanted = [next.content.source, ...includesIn([...Object.values(next.content.files), ...texts.values()])];
  for (const [name, text] of texts) {
    if (LAUNCH_FILE.test(name)) continue;
    const path = wanted.find((candidate) => baseName(candidate) === name) ?? name;
    next.replaces ||= Boolean(next.content.files[path]) && next.content.files[path] !== text;
    next.content.files[path] = text;
  }
  for (const file of files.filter(({ name }) => DATA_FILE.test(name))) {
    const path = dataNamedIn(next.content).find((candidate) => baseName(candidate) === file.name) ?? file.name;
    next.data[path] = await readBytes(file, kernelLimits.requestBytes);
  }
  return next;
}

/** SPIR-V or a zebin, by its first bytes. */
async function moduleAmong(files: File[]): Promise<File | undefined> {
  for (const file of files) {
    if (binaryFormat(new Uint8Array(await file.slice(0, BINARY_HEAD_BYTES).arrayBuffer()))) return file;
  }
  return undefined;
}

/** A launch that names the module keeps its sizes and arguments. */
async function takeModule(file: File, next: Uploaded): Promise<void> {
  const bytes = await readBytes(file, kernelLimits.binaryBytes);
  if (baseName(next.content.source) !== file.name) Object.assign(next, { content: newContent(file.name), data: {} });
  let raw = '';
  for (let at = 0; at < bytes.length; at += 2 ** 15) raw += String.fromCharCode(...bytes.subarray(at, at + 2 ** 15));
  const binary = btoa(raw);
  Object.assign(next, { content: { ...next.content, files: {}, binary }, replaces: true });
}

/** A launch file or a new source starts afresh. Anything else joins what is there. */
function startingPoint(texts: Map<string, string>, content: Content, data: DataFiles): Uploaded {
  const launchFile = [...texts].find(([name]) => LAUNCH_FILE.test(name));
  if (launchFile) return parseLaunchFile(...launchFile);

  const included = includesIn([...Object.values(content.files), ...texts.values()]).map(baseName);
  const sources = [...texts.keys()].filter((name) => !HEADER_FILE.test(name) && !included.includes(name));
  if (sources.length === 0 || sources.includes(baseName(content.source))) {
    return { content: structuredClone(content), data: { ...data }, replaces: false };
  }
  const source = sources.find((name) => /\b(__)?kernel\b/.test(texts.get(name)!)) ?? sources[0];
  return { content: newContent(source), data: {}, replaces: true };
}

function parseLaunchFile(name: string, text: string): Uploaded {
  try {
    const { data, ...content } = parseInput(launch, JSON.parse(text));
    return { content, data, replaces: true };
  } catch (error) {
    throw new ZescopeError('input', `${name} is not a launch file: ${messageOf(error)}`);
  }
}

function includesIn(texts: string[]): string[] {
  return texts.flatMap((text) =>
    [...text.matchAll(/^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)/gm)].map(([, path]) => path),
  );
}

/** The data files that the arguments and expected outputs name. */
export function dataNamedIn({ args, setup, expected }: Content): string[] {
  const values = [args, expected, ...setup.map((step) => step.args)].flatMap((record) => Object.values(record));
  return [
    ...new Set(values.flatMap((value) => (typeof value === 'string' && /^@./.test(value) ? [value.slice(1)] : []))),
  ];
}

async function readBytes(file: File, limit: number): Promise<Uint8Array> {
  if (file.size <= limit) return new Uint8Array(await file.arrayBuffer());
  throw new ZescopeError('limit', `${file.name} is ${formatBytes(file.size)}, and the limit is ${formatBytes(limit)}.`);
}

export async function readText(file: File): Promise<string> {
  const limit = LAUNCH_FILE.test(file.name) ? kernelLimits.requestBytes : kernelLimits.sourceCharacters;
  // The tables of encodings are large, and most visits open no file.
  const { decodeSource } = await import('../../../../shared/base/text.ts');
  const text = decodeSource(await readBytes(file, limit));
  if (!text.includes('\0')) return text;
  throw new ZescopeError(
    'input',
    `${file.name} is not text, or is UTF-16 with no byte order mark. A data file's name must end in .npy or .bin.`,
  );
}

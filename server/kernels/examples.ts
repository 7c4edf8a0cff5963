import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Example } from '../../shared/api/kernels.ts';
import { ZescopeError } from '../../shared/base/errors.ts';
import { listed } from '../../shared/base/words.ts';
import { launch } from '../../shared/kernels/launch.ts';
import { writeOutput } from '../system/atomic-write.ts';
import { explained } from '../system/file-errors.ts';
import { packageRoot } from '../system/paths.ts';
import { withSourceFiles } from './launch-inputs.ts';

export const EXAMPLE_PREFIX = 'example:';
export const EXAMPLES_FOLDER = path.join(packageRoot, 'examples');
/** Each is a launch file in that folder. */
const EXAMPLES = ['imbalance', 'gemm', 'reduction', 'spmv', 'stencil', 'subgroups', 'dpas'];

function readExample(id: string): Example {
  const given = launch.parse(JSON.parse(readFileSync(launchFileOf({ id }), 'utf8')));
  return {
    id,
    title: given.title ?? id,
    description: given.description ?? '',
    launch: withSourceFiles(given, EXAMPLES_FOLDER),
  };
}

export const readExamples = (): Example[] => EXAMPLES.map(readExample);

/** From its name, with or without the prefix. */
function idOf(name: string): string {
  const found = EXAMPLES.find((id) => name === id || name === EXAMPLE_PREFIX + id);
  if (found) return found;
  throw new ZescopeError('input', `There is no example "${name}". They are ${listed(EXAMPLES, 'and', Infinity)}.`);
}

export const findExample = (name: string): Example => readExample(idOf(name));

export const launchFileOf = ({ id }: Pick<Example, 'id'>): string => path.join(EXAMPLES_FOLDER, `${id}.json`);

/** The launch file of `example:NAME`. Any other text is a path already. */
export function locateExample(text: string): string {
  return text.startsWith(EXAMPLE_PREFIX) ? launchFileOf({ id: idOf(text) }) : text;
}

/** Helps someone who typed `examples/gemm.json` outside a checkout. */
export function refuseMissingExample(file: string): void {
  const { name } = path.parse(file);
  if (existsSync(file) || !EXAMPLES.includes(name)) return;
  throw new ZescopeError('input', `Cannot read ${file}: there is no such file.`, {
    fix: `For the example that comes with zescope, give ${EXAMPLE_PREFIX}${name}.`,
  });
}

/** The launch file and its sources, by name. The path to the schema would lead nowhere from a copy. */
function filesOf(example: Example): [name: string, text: string][] {
  const launchText = readFileSync(launchFileOf(example), 'utf8').replace(/^ *"\$schema".*\n/m, '');
  return [[`${example.id}.json`, launchText], ...Object.entries(example.launch.files)];
}

function refuseReplacing(file: string, text: string): void {
  if (!existsSync(file) || explained('read', file, () => readFileSync(file, 'utf8')) === text) return;
  throw new ZescopeError('input', `${file} is already there, and differs from the example.`, {
    fix: 'Move it, or choose another folder with -o.',
  });
}

/** With no names, all of them. Gives the files that it wrote. */
export async function copyExamples(names: string[], folder: string): Promise<string[]> {
  const examples = names.length > 0 ? names.map(findExample) : readExamples();
  const texts = new Map(examples.flatMap(filesOf).map(([name, text]) => [path.join(folder, name), text]));
  for (const [file, text] of texts) refuseReplacing(file, text);
  explained('write', folder, () => mkdirSync(folder, { recursive: true }));
  for (const [file, text] of texts) await writeOutput(file, text);
  return [...texts.keys()];
}

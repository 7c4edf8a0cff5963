import { randomUUID } from 'node:crypto';
import path from 'node:path';
import type { Program } from '../../../shared/kernels/launch.ts';
import { cleanSource } from '../../../shared/base/text.ts';
import { badInput, fieldError } from '../problem.ts';
import type { Workspace } from '../process/workspace.ts';
import { clangPath, runClang } from './clang.ts';
import type { BuildOptions } from './options.ts';
import { extensionOptions, predefinedMacros } from './predefined.ts';
import type { Target } from './target.ts';

export interface Preprocessed {
  /** Its only directives are #pragma, and #line with the user's own file names. */
  text: string;
  /** The macros without parameters, as the end of the source leaves them. */
  macros: Record<string, string>;
  failed: boolean;
  log: string;
}

const LINE_MARKER = /^# (\d+) "((?:[^"\\]|\\.)*)"( 1)?/;
const levelsUp = (name: string): number => /^(\.\.(\/|$))*/.exec(path.normalize(name))![0].split('..').length - 1;

/** clang writes the bytes of a name that are not ASCII in octal. */
function unescapeName(name: string): string {
  const bytes = name.replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
    code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : code,
  );
  return Buffer.from(bytes, 'latin1').toString();
}

/** Writes the files deep enough in a new folder that names such as ../common.h stay inside it. */
async function layOut(
  workspace: Workspace,
  program: Pick<Program, 'source' | 'files'>,
  include: string[],
): Promise<{ root: string; base: string }> {
  const root = `source-${randomUUID()}`;
  const depth = Math.max(...[...Object.keys(program.files), ...include].map(levelsUp));
  const base = path.join(root, 'files', '_/'.repeat(depth), '.');
  // The region macros are built in, so their header need not come along.
  await workspace.write(path.join(root, 'zescope.h'), '');
  for (const [name, text] of Object.entries(program.files)) {
    await workspace.write(path.join(base, name), cleanSource(text)).catch(() => {
      throw fieldError('files', `"${name}" cannot name a file.`);
    });
  }
  return { root, base };
}

function readOutput(output: string, root: string, base: string): Pick<Preprocessed, 'text' | 'macros'> {
  const macros = new Map<string, string>();
  let lines: string[] = [];
  let inUserFile = false;
  for (const line of output.split('\n')) {
    const marker = LINE_MARKER.exec(line);
    const directive = /^\s*(?:#|%:|\?\?=)\s*(\w*)\s*(\w*)(.*)/.exec(line);
    if (marker) {
      const file = path.normalize(unescapeName(marker[2]));
      if (marker[3] && !file.startsWith('<') && !file.startsWith(`${root}/`)) {
        throw badInput(
          'The source includes a file that did not come with it.',
          'Add the header to the launch’s files.',
        );
      }
      inUserFile = !file.startsWith('<') && path.dirname(file) !== root;
      const name = file.startsWith(`${root}/`) ? path.relative(base, file) : file;
      if (inUserFile) lines.push(`#line ${Math.max(1, Number(marker[1]))} "${name.replace(/["\\\n]/g, '_')}"`);
    } else if (!directive || directive[1] === 'pragma') {
      if (inUserFile) lines.push(line);
    } else {
      if (directive[1] === 'undef') macros.delete(directive[2]);
      else if (directive[1] === 'define' && !directive[3].startsWith('('))
        macros.set(directive[2], directive[3].trim());
      if (inUserFile) lines.push('');
    }
  }
  lines = lines.filter((line, at) => !(line.startsWith('#line') && lines[at + 1]?.startsWith('#line')));
  return { text: `${lines.join('\n')}\n`, macros: Object.fromEntries(macros) };
}

export function preprocess(
  workspace: Workspace,
  { source, files }: Program,
  options: BuildOptions,
  target?: Target,
): Promise<Preprocessed> {
  // Not the whole target, some of whose figures are measured anew by each runner.
  const device = { macros: predefinedMacros(options, target), options: extensionOptions(target) };
  return workspace.cached(clangPath(workspace.env), { source, files, options, device }, () =>
    expand(workspace, { source, files }, options, device),
  );
}

async function expand(
  workspace: Workspace,
  program: Pick<Program, 'source' | 'files'>,
  options: BuildOptions,
  device: { macros: string; options: string[] },
): Promise<Preprocessed> {
  if (!Object.hasOwn(program.files, program.source)) {
    throw fieldError('source', `The launch’s files do not include its source, "${program.source}".`);
  }
  const { root, base } = await layOut(workspace, program, options.include);
  await workspace.write(`${root}/predefined.h`, device.macros);
  const { code, stdout, stderr } = await runClang(workspace, [
    ...['-E', '-dD', '-nobuiltininc', '-include', `${root}/predefined.h`],
    ...options.clang,
    ...options.warnings,
    ...device.options,
    ...Object.entries(options.defines).map(([name, value]) => `-D${name}=${value}`),
    ...[...options.include, '.'].map((folder) => `-I${path.join(base, folder)}`),
    `-I${root}`,
    path.join(base, program.source),
  ]);
  const log = stderr.replace(new RegExp(`(\\./)?${root}/[^:\\n]*`, 'g'), (file) => path.relative(base, file));
  return { ...readOutput(stdout, root, base), failed: code !== 0, log };
}

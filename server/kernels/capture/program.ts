// From what a program gave its OpenCL compiler to a launch's source, headers and options.
import path from 'node:path';
import type { Program } from '../../../shared/kernels/launch.ts';
import { withHeaders } from '../launch-inputs.ts';
import { isAllowedOption, optionWords, readOptions } from '../source/options.ts';
import type { SpooledLaunch, Unit } from './spool.ts';

/** Stands for the source's name until the launch has its own. */
export const SOURCE = '(source)';

export interface CapturedProgram {
  program: Program;
  notes: string[];
}

const isDefine = (word: string): boolean => word.startsWith('-D');
const isFolder = (word: string): boolean => word.startsWith('-I');

function definesOf(unit: Unit): Record<string, string> {
  const options = optionWords(unit.options).filter(isDefine).filter(isAllowedOption).join(' ');
  return readOptions({ options, include: [], defines: {} }).defines;
}

/** Relative to `base`, with the unit's working folder among them. */
function foldersOf({ options, folder }: Unit, base: string): string[] {
  const given = optionWords(options).filter(isFolder);
  return [...given.map((word) => word.slice(2).replaceAll('"', '')), '.']
    .map((name) => path.relative(base, path.resolve(folder, name)))
    .filter(Boolean);
}

/** Units that were linked become one source, in which each has its own defines. */
function joinUnits(units: Unit[]): string {
  const parts = units.map((unit, at) => {
    const defines = Object.entries(definesOf(unit));
    return [
      `// Unit ${at + 1} of ${units.length}`,
      ...defines.map(([name, value]) => `#define ${name} ${value}`),
      unit.source.trimEnd(),
      ...defines.map(([name]) => `#undef ${name}`),
    ].join('\n');
  });
  return `${parts.join('\n\n')}\n`;
}

/** A launch file has no global offset, so the two functions that would see it add it themselves. */
function offsetDefines(offset: number[]): Record<string, string> {
  const choices = offset.map((start, axis) => `(d) == ${axis} ? ${start}UL : `).join('');
  return {
    'get_global_offset(d)': `((size_t)(${choices}0UL))`,
    'get_global_id(d)': '(get_global_id(d) + get_global_offset(d))',
  };
}

export function capturedProgram({
  units,
  linkOptions,
  offset,
}: Pick<SpooledLaunch, 'units' | 'linkOptions' | 'offset'>): CapturedProgram {
  const [first] = units;
  const linked = units.length > 1;
  const shifted = offset?.some(Boolean) ? offset : undefined;
  const words = [...units.map(({ options }) => options), linkOptions].flatMap(optionWords);
  const others = [...new Set(words)].filter((word) => !isFolder(word));
  const dropped = others.filter((word) => !isAllowedOption(word));
  const program: Program = {
    source: SOURCE,
    files: Object.fromEntries(units.flatMap(({ headers }) => headers)),
    defines: { ...(!linked && definesOf(first)), ...(shifted && offsetDefines(shifted)) },
    include: [...new Set(units.flatMap((unit) => foldersOf(unit, first.folder)))],
    options: others.filter((word) => isAllowedOption(word) && !isDefine(word)).join(' '),
  };
  program.files[SOURCE] = linked ? joinUnits(units) : first.source;
  const notes = [
    linked && `Its ${units.length} linked units are joined into one source.`,
    shifted && `Its global offset ${shifted.join()} is added by a define of get_global_id.`,
    dropped.length > 0 && `These build options are left out: ${dropped.join(' ')}`,
  ];
  return { program: withHeaders(program, first.folder), notes: notes.filter((note) => typeof note === 'string') };
}

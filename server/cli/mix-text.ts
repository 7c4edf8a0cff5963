import type { MixResult } from '../../shared/mix/result.ts';
import { formatByteRate, formatFlopRate, type Roofline } from '../../shared/mix/roofline.ts';
import { statDescriptions, type MixStats } from '../../shared/mix/stats.ts';
import { formatDuration, formatNumber } from '../../shared/units.ts';
import { formatTable, printable } from './text.ts';

const NAME_COLUMNS = 32;
const VALUE_COLUMNS = 18;

/** As gem5 prints one: whole, or with six decimals, or `nan`. */
function gem5Value(value: number | null): string {
  return value === null ? 'nan' : value.toFixed(Number.isInteger(value) ? 0 : 6);
}

function gem5Stats(stats: MixStats): string[] {
  return Object.entries(statDescriptions).map(([name, description]) => {
    const value = gem5Value(stats[name as keyof MixStats]);
    return `${name.padEnd(NAME_COLUMNS)} ${value.padStart(VALUE_COLUMNS)} # ${description}`;
  });
}

function lineTable({ lines }: MixResult, source: string): string {
  const text = source.split('\n');
  const header = [
    'Line',
    'Vector',
    'Lanes',
    'Scalar',
    'Global',
    'Lines/access',
    'Local',
    'Conflicts',
    'Diverged',
    'Barriers',
    'Source',
  ];
  const rows = lines.map((line) => [
    line.line,
    line.valu_insts || '',
    line.valu_utilization === null ? '' : `${Math.round(line.valu_utilization)}%`,
    line.salu_insts || '',
    line.global_accesses || '',
    line.cache_lines_per_access === null ? '' : formatNumber(line.cache_lines_per_access, 3),
    line.lds_no_flat_insts || '',
    line.lds_bank_conflicts || '',
    line.branches > 0 ? `${line.divergent_branches}/${line.branches}` : '',
    line.barriers || '',
    text[line.line - 1]?.trim() ?? '',
  ]);
  return formatTable(header, rows, [...header.keys()].slice(0, -1));
}

function rooflineLines(roofline: Roofline): string[] {
  const { device, provenance, ceilings, timeNs, flopsPerByte } = roofline;
  const rows = [
    [
      'compute',
      formatFlopRate(roofline.flopsPerSecond),
      `${formatFlopRate(ceilings.flopsPerSecond)} (${ceilings.precision})`,
    ],
    ['bandwidth', formatByteRate(roofline.bytesPerSecond), formatByteRate(ceilings.bytesPerSecond)],
  ];
  return [
    `Roofline, ${provenance} on ${device.name}: ${formatDuration(timeNs)}, ${formatNumber(flopsPerByte, 3)} FLOPs a byte`,
    formatTable(['', 'Kernel', 'Ceiling'], rows),
    roofline.verdict,
    roofline.bytesCounted,
  ];
}

/** gem5's `name value # description` lines. All else is a comment, so that a reader of gem5's files can read this. */
export function describeMix(mix: MixResult, source: string, roofline?: Roofline): string {
  const comment = (...lines: string[]): string => lines.join('\n').replace(/^/gm, '# ');
  const level = mix.optimized ? 'after optimisation' : 'as written';
  const sections = [
    comment(
      `${mix.kernel}: global ${mix.global.join()}, local ${mix.local.join()}, wavefronts of ${mix.width} lanes`,
      `Modelled at the compiler’s IR level, ${level}.`,
      ...mix.notes,
    ),
    gem5Stats(mix.stats).join('\n'),
    comment(lineTable(mix, source)),
    ...mix.findings.map(({ severity, message, advice }) =>
      comment(`${severity}: ${message}`, ...(advice ? [`  ${advice}`] : [])),
    ),
    ...(roofline ? [comment(...rooflineLines(roofline))] : []),
  ];
  return printable(sections.join('\n\n'));
}

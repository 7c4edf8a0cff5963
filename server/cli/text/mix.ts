import { accessKind, formatStrides } from '../../../shared/kernels/mix/access.ts';
import type { MixResult } from '../../../shared/kernels/mix/result.ts';
import { formatByteRate, formatFlopRate, type Roofline } from '../../../shared/kernels/mix/roofline.ts';
import { localAccesses, statDescriptions, type MixStats } from '../../../shared/kernels/mix/stats.ts';
import { formatDuration, formatNumber } from '../../../shared/base/units.ts';
import { formatTable, numeric, prose } from '../terminal/table.ts';
import { hanging, paragraphs, widthOf } from '../terminal/text.ts';

const COMMENT = '# ';
const LINE_COUNTS = ['Vector', 'Lanes', 'Scalar', 'Global', 'Local', 'Conflicts', 'Diverged', 'Barriers'];

/** As gem5 prints one: whole, or with six decimals, or `nan`. */
function gem5Value(value: number | null): string {
  return value === null ? 'nan' : value.toFixed(Number.isInteger(value) ? 0 : 6);
}

function statLines(stats: MixStats): string {
  const rows = Object.entries(statDescriptions).map(([name, description]) => ({
    name,
    value: gem5Value(stats[name as keyof MixStats]),
    description,
  }));
  const width = Math.max(...rows.map(({ name, value }) => name.length + value.length));
  const lines = rows.map(({ name, value, description }) => {
    const lead = `${name} ${value.padStart(width - name.length)} ${COMMENT}`;
    return hanging(lead, description, widthOf(process.stdout), COMMENT.padStart(lead.length));
  });
  return lines.join('\n');
}

function lineTable({ lines }: MixResult, source: string): string {
  const text = source.split('\n');
  const rows = lines.map((line) => [
    line.line,
    line.valu_insts || '',
    line.valu_utilization === null ? '' : `${Math.round(line.valu_utilization)}%`,
    line.salu_insts || '',
    line.global_accesses || '',
    localAccesses(line) || '',
    line.lds_bank_conflicts || '',
    line.branches > 0 ? `${line.divergent_branches}/${line.branches}` : '',
    line.barriers || '',
    text[line.line - 1]?.trim() ?? '',
  ]);
  return formatTable(
    [numeric('Line'), ...LINE_COUNTS.map(numeric), prose('Source')],
    rows,
    widthOf(process.stdout) - COMMENT.length,
  );
}

function accessTable({ accesses }: MixResult): string {
  const rows = accesses.map((access) => {
    const each = (count: number): string => (count ? formatNumber(count / access.issues, 3) : '');
    const { line, space, buffer, issues, cacheLines, cacheLinesNeeded, bankConflicts, contention } = access;
    const queued = contention ? formatNumber(contention.lanesPerAddress, 3) : '';
    const costs = [each(cacheLines), each(cacheLinesNeeded), each(bankConflicts), queued];
    return [line, `${space} ${accessKind(access)}`, buffer, issues, formatStrides(access), ...costs];
  });
  const figures = ['Issued', 'Stride', 'Lines each', 'Needed', 'Conflicts', 'Queued'].map(numeric);
  return formatTable([numeric('Line'), 'Access', 'Of', ...figures], rows, widthOf(process.stdout) - COMMENT.length);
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
  const comment = (...lines: string[]): string => lines.join('\n').replace(/^/gm, COMMENT);
  const level = mix.optimized ? 'after optimization' : 'as written';
  return paragraphs(
    comment(
      `${mix.kernel}: global ${mix.global.join()}, local ${mix.local.join()}, sub-groups of ${mix.width} lanes`,
      `Modelled at the compiler’s IR level, ${level}.`,
      ...mix.notes,
    ),
    statLines(mix.stats),
    comment(lineTable(mix, source)),
    mix.accesses.length > 0 ? comment(accessTable(mix)) : undefined,
    ...mix.findings.map(({ severity, message, advice }) =>
      comment(`${severity}: ${message}`, ...(advice ? [`  ${advice}`] : [])),
    ),
    roofline && comment(...rooflineLines(roofline)),
  );
}

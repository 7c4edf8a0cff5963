// Oclgrind's reports of faults, as findings at their lines.
import type { MixFinding } from '../../../shared/kernels/mix/result.ts';
import type { Geometry } from '../arguments/geometry.ts';

const MAX_GROUPS_NAMED = 16;
/** Oclgrind's addresses are a buffer's number in the top bits, and below that an offset, which may have wrapped. */
const OFFSET_BITS = { global: 48, local: 48, private: 32 };

export interface ReportContext extends Geometry {
  kernel: string;
  buffers?: { name: string; bytes: number; address: number }[];
}

type Fault = Pick<MixFinding, 'kind' | 'advice'> & { what: string; detail?: string };

function invalidAccess(headline: string, { buffers }: ReportContext): Fault | undefined {
  const match = /^Invalid (read|write) of size (\d+) at (global|local|private) memory address (0x\w+)/.exec(headline);
  if (!match) return undefined;
  const [, direction, size, space, address] = match;
  const offset = BigInt.asIntN(OFFSET_BITS[space as keyof typeof OFFSET_BITS], BigInt(address));
  const buffer = space === 'global' && buffers?.find((one) => BigInt(one.address) === BigInt(address) - offset);
  return {
    kind: 'out-of-bounds',
    what: `Out-of-bounds ${direction} of ${space} memory`,
    detail: `${size} bytes at byte ${offset} of ${buffer ? `${buffer.name}, which has ${buffer.bytes}` : 'a buffer'}`,
    advice: 'Check the index against the buffer’s count, and the global size against the bounds.',
  };
}

function faultOf(headline: string, context: ReportContext): Fault {
  const race = /^([\w-]+ data race) at (\w+) memory/.exec(headline);
  if (race) {
    const advice = 'Put a barrier between the accesses, use an atomic, or give each work-item its own element.';
    return { kind: 'data-race', what: `${race[1]} in ${race[2]} memory`, advice };
  }
  const index = /^Index \((-?\d+)\) exceeds static array size \((\d+)\)/.exec(headline);
  if (index)
    return { kind: 'out-of-bounds', what: 'Out-of-bounds index', detail: `${index[1]} in an array of ${index[2]}` };
  if (headline.startsWith('Work-group divergence')) {
    const what = `Only part of a work-group reaches the ${headline.includes('barrier') ? 'barrier' : 'copy'}`;
    return { kind: 'barrier-divergence', what, advice: 'Every work-item of a group must reach it, or none.' };
  }
  return invalidAccess(headline, context) ?? { kind: 'invalid-operation', what: headline };
}

function groupIn(report: string, { global, local }: Geometry): number | undefined {
  const id = /(?:Group|Work-group: )\((\d+),(\d+),(\d+)\)/.exec(report)?.slice(1).map(Number);
  return id && global.reduceRight((linear, size, axis) => linear * (size / local[axis]) + id[axis], 0);
}

function findingOf(report: string, context: ReportContext): MixFinding & { what: string } {
  const [headline] = report.split('\n');
  const { what, detail, kind, advice } = faultOf(headline, context);
  const locations = [...report.matchAll(/^\s*At line (\d+) \(/gm)].map(([, line]) => Number(line));
  const lines = [...new Set(locations)].sort((a, b) => a - b);
  const items = [...report.matchAll(/Global\(([\d,]+)\)/g)].map(
    ([, id]) => `(${id.split(',').slice(0, context.global.length).join(', ')})`,
  );
  const location = lines.length > 0 ? ` at line${lines.length > 1 ? 's' : ''} ${lines.join(' and ')}` : '';
  const group = groupIn(report, context);
  return {
    what,
    kind,
    severity: 'error',
    message: `${what}${location}${detail ? `: ${detail}` : ''}.`,
    line: lines[0] ?? null,
    lines,
    groups: group === undefined ? [] : [group],
    evidence: [
      { label: 'Kernel', value: context.kernel },
      ...(items.length > 0 ? [{ label: 'Global id', value: items.join(' and ') }] : []),
      { label: 'Oclgrind', value: headline.replace(/ address 0x\w+/, '') },
    ],
    advice,
  };
}

/** One finding for each kind of fault at each location. */
export function faultFindings(reports: string[], context: ReportContext): MixFinding[] {
  const folded = new Map<string, MixFinding>();
  for (const report of reports) {
    const { what, ...finding } = findingOf(report, context);
    const key = `${what} ${finding.lines.join()}`;
    const first = folded.get(key);
    if (!first) folded.set(key, finding);
    else if (first.groups.length < MAX_GROUPS_NAMED) {
      first.groups = [...new Set([...first.groups, ...finding.groups])].sort((a, b) => a - b);
    }
  }
  return [...folded.values()];
}

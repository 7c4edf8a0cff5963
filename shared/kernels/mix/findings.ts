import { formatCount, formatNumber, formatPercent } from '../../base/units.ts';
import { listed } from '../../base/words.ts';
import { WORD_BYTES } from '../../verdict/demand.ts';
import { atomicAdvice } from '../../verdict/rules/atomics.ts';
import { bankAdvice } from '../../verdict/rules/bank-conflicts.ts';
import { DIVERGENCE_ADVICE } from '../../verdict/rules/divergence.ts';
import { coalescingAdvice } from '../../verdict/rules/uncoalesced.ts';
import { regularStrides, type MixAccess } from './access.ts';
import type { MixFinding, MixLine, MixResult } from './result.ts';
import { localAccesses } from './stats.ts';

/** A line or an access is worth a finding once it wastes this share of what the whole launch uses. */
const NOTABLE_SHARE = 0.05;
/** Or this share, if most of its branches diverge. */
const NOTABLE_SHARE_IF_USUAL = 0.01;

type Counted = Pick<MixResult, 'lines' | 'accesses' | 'stats' | 'width'>;
type Cost = Pick<MixFinding, 'kind' | 'message' | 'evidence' | 'advice'> & { share: number };

function divergence(
  { line, branches, divergent_branches, idle_cycles_valu }: MixLine,
  { stats: { valu_insts }, width }: Counted,
): Cost | undefined {
  if (divergent_branches === 0 || valu_insts === 0) return undefined;
  const share = idle_cycles_valu / (width * valu_insts);
  if (share < (divergent_branches >= branches / 2 ? NOTABLE_SHARE_IF_USUAL : NOTABLE_SHARE)) return undefined;
  return {
    kind: 'divergence',
    share,
    message: `Lanes diverge at line ${line}, which leaves ${formatPercent(share)} of all vector lanes idle.`,
    evidence: [
      { label: 'Branches that diverged', value: `${formatCount(divergent_branches)} of ${formatCount(branches)}` },
      { label: 'Idle lane cycles', value: formatCount(idle_cycles_valu) },
    ],
    advice: DIVERGENCE_ADVICE,
  };
}

const each = (count: number, { issues }: MixAccess): string => formatNumber(count / issues, 3);

function uncoalesced(access: MixAccess, { stats }: Counted): Cost | undefined {
  const { line, direction, buffer, form, cacheLines, cacheLinesNeeded, issues } = access;
  const share = (cacheLines - cacheLinesNeeded) / stats.cache_lines;
  // The hardware lays an image out in tiles, and a block's shape is the point of it.
  if (access.uncoalesced === 0 || share < NOTABLE_SHARE || form === 'image' || form === 'block') return undefined;
  const strides = regularStrides(access);
  const stride = strides.length > 0 ? `${listed(strides.map(formatCount))} bytes` : 'irregular';
  return {
    kind: 'uncoalesced',
    share,
    message: `Uncoalesced access at line ${line}: the ${direction} of ${buffer} touches ${each(cacheLines, access)} cache lines at a time, where ${each(cacheLinesNeeded, access)} would do.`,
    evidence: [
      { label: 'Stride between lanes', value: stride },
      { label: 'Uncoalesced accesses', value: `${formatCount(access.uncoalesced)} of ${formatCount(issues)}` },
      { label: 'Avoidable share of all lines touched', value: formatPercent(share) },
    ],
    advice: coalescingAdvice(strides, access),
  };
}

function bankConflicts(access: MixAccess, { stats }: Counted): Cost | undefined {
  const { line, direction, buffer, bankConflicts: conflicts, issues } = access;
  const share = conflicts / (localAccesses(stats) + stats.lds_bank_conflicts);
  if (conflicts === 0 || share < NOTABLE_SHARE) return undefined;
  const words = regularStrides(access).map((bytes) => Math.abs(bytes) / WORD_BYTES);
  const stride = words.length > 0 ? `, with a stride of ${listed(words.map(String))} words` : '';
  return {
    kind: 'bank-conflicts',
    share,
    message: `Bank conflicts at line ${line} add ${each(conflicts, access)} passes to each ${direction} of ${buffer}${stride}.`,
    evidence: [
      { label: 'Extra passes', value: formatCount(conflicts) },
      { label: 'Accesses', value: formatCount(issues) },
    ],
    advice: bankAdvice(words),
  };
}

function atomics(access: MixAccess, { stats }: Counted): Cost | undefined {
  const { line, buffer, contention, issues, space } = access;
  if (!contention || contention.lanesPerAddress < 2) return undefined;
  const queued = issues * (contention.lanesPerAddress - 1);
  const share = queued / (stats.global_accesses + localAccesses(stats) + queued);
  if (share < NOTABLE_SHARE) return undefined;
  return {
    kind: 'atomics',
    share,
    message: `The atomic at line ${line} is contended: ${formatNumber(contention.lanesPerAddress, 3)} lanes at a time queue for one address of ${buffer}.`,
    evidence: [
      { label: 'Distinct addresses', value: formatCount(contention.addresses) },
      { label: 'Share of the busiest', value: formatPercent(contention.hottestShare) },
    ],
    advice: atomicAdvice(space, contention.addresses),
  };
}

/** What wastes lanes, cache lines, banks or atomics, the most wasteful first. A line has one finding of a kind for a buffer. */
export function costFindings(counted: Counted): MixFinding[] {
  const ofLines = counted.lines.map((line) => ({
    cost: divergence(line, counted),
    line: line.line,
    access: undefined,
    buffer: '',
  }));
  const ofAccesses = counted.accesses.flatMap((access, at) =>
    [uncoalesced, bankConflicts, atomics].map((rule) => ({
      cost: rule(access, counted),
      line: access.line,
      access: at,
      buffer: access.buffer,
    })),
  );
  const seen = new Set<string>();
  return [...ofLines, ...ofAccesses]
    .flatMap(({ cost, ...where }) => (cost && where.line > 0 ? { ...cost, ...where } : []))
    .sort((a, b) => b.share - a.share)
    .filter(({ kind, line, buffer }) => seen.size < seen.add([kind, line, buffer].join()).size)
    .map(({ share, buffer, ...cost }) => ({ ...cost, severity: 'warning', lines: [cost.line], groups: [] }));
}

import { formatCount, formatNumber, formatPercent } from '../../base/units.ts';
import type { MixFinding, MixLine } from './result.ts';
import type { MixStats } from './stats.ts';

/** A line is worth a finding once it wastes this share of what the whole launch uses. */
const NOTABLE_SHARE = 0.05;
/** Or this share, if most of its branches diverge. */
const NOTABLE_SHARE_IF_USUAL = 0.01;

type Cost = Pick<MixFinding, 'kind' | 'message' | 'evidence' | 'advice'> & { share: number };
type Rule = (line: MixLine, stats: MixStats, width: number) => Cost | undefined;

const divergence: Rule = ({ line, branches, divergent_branches, idle_cycles_valu }, { valu_insts }, width) => {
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
    advice: 'Give neighbouring work-items the same path and the same number of iterations.',
  };
};

const uncoalesced: Rule = ({ line, uncoalesced_accesses, global_accesses, cache_lines, cache_lines_needed }, stats) => {
  const share = (cache_lines - cache_lines_needed) / stats.cache_lines;
  if (uncoalesced_accesses === 0 || share < NOTABLE_SHARE) return undefined;
  const [touched, needed] = [cache_lines, cache_lines_needed].map((lines) => formatNumber(lines / global_accesses, 3));
  return {
    kind: 'uncoalesced',
    share,
    message: `Uncoalesced access at line ${line} touches ${touched} cache lines at a time, where ${needed} would do.`,
    evidence: [
      {
        label: 'Uncoalesced accesses',
        value: `${formatCount(uncoalesced_accesses)} of ${formatCount(global_accesses)}`,
      },
      { label: 'Avoidable share of all lines touched', value: formatPercent(share) },
    ],
    advice: 'Let neighbours in dimension 0 touch neighbouring addresses, or pass the data through __local memory.',
  };
};

const bankConflicts: Rule = ({ line, lds_bank_conflicts, lds_no_flat_insts }, stats) => {
  const share = lds_bank_conflicts / (stats.lds_no_flat_insts + stats.lds_bank_conflicts);
  if (lds_bank_conflicts === 0 || share < NOTABLE_SHARE) return undefined;
  const extra = formatNumber(lds_bank_conflicts / lds_no_flat_insts, 3);
  return {
    kind: 'bank-conflicts',
    share,
    message: `Bank conflicts at line ${line} add ${extra} passes to each access of __local memory.`,
    evidence: [
      { label: 'Extra passes', value: formatCount(lds_bank_conflicts) },
      { label: 'Accesses', value: formatCount(lds_no_flat_insts) },
    ],
    advice: 'Pad each row by one element, so that a column is spread over the banks.',
  };
};

/** The lines that waste lanes, cache lines or banks, the most wasteful first. */
export function costFindings(lines: MixLine[], stats: MixStats, width: number): MixFinding[] {
  return lines
    .flatMap((line) =>
      [divergence, uncoalesced, bankConflicts].flatMap((rule) => {
        const cost = rule(line, stats, width);
        return cost ? { ...cost, line: line.line } : [];
      }),
    )
    .sort((a, b) => b.share - a.share)
    .map(({ share, ...cost }) => ({ ...cost, severity: 'warning', lines: [cost.line], groups: [] }));
}

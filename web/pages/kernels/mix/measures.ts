import type { MixLine, MixResult } from '../../../../shared/kernels/mix/result.ts';
import {
  countDescriptions,
  issued,
  localAccesses,
  type CountName,
  type Counts,
} from '../../../../shared/kernels/mix/stats.ts';
import { formatCount, formatPercent } from '../../../../shared/base/units.ts';
import type { Heat } from '../editor/annotations.ts';

export interface Measure {
  title: string;
  description: string;
  of: (counts: Counts) => number;
}

const plain = (title: string, name: CountName): Measure => ({
  title,
  description: countDescriptions[name],
  of: (counts) => counts[name],
});

/** The classes of instruction, which together are all that is issued. */
export const classes: Measure[] = [
  plain('Vector', 'valu_insts'),
  plain('Scalar', 'salu_insts'),
  plain('Sub-group', 'sub_group_insts'),
  plain('Matrix', 'matrix_insts'),
  plain('Global', 'global_accesses'),
  { ...plain('Local', 'lds_no_flat_insts'), of: localAccesses },
  plain('Branches', 'branches'),
  plain('Barriers', 'barriers'),
];

/** What the editor's gutter can show. */
export const heatMeasures = {
  issued: { title: 'Instructions', description: 'Instructions issued', of: issued },
  idle: plain('Idle lanes', 'idle_cycles_valu'),
  lines: plain('Cache lines', 'cache_lines'),
  conflicts: plain('Bank conflicts', 'lds_bank_conflicts'),
  flops: plain('FLOPs', 'flops'),
} satisfies Record<string, Measure>;
export type HeatName = keyof typeof heatMeasures;

/** Each line's share of the launch, shaded against the hottest line. */
export function heatOf({ lines, stats }: MixResult, { of, description }: Measure): Heat[] {
  const hottest = Math.max(...lines.map(of));
  const cell = (line: MixLine): Heat => {
    const share = of(line) / of(stats);
    return {
      line: line.line,
      value: of(line) / hottest,
      label: share < 0.005 ? '<1%' : `${Math.round(100 * share)}%`,
      title: `${description}: ${formatCount(of(line))}, ${formatPercent(share)} of the launch (modelled)`,
    };
  };
  return lines.filter((line) => of(line) > 0).map(cell);
}

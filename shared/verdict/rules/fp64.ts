import { sumOf } from '../../base/numbers.ts';
import { formatNumber, formatPercent } from '../../base/units.ts';
import { fp64Cost, gainFrom, hasModel, holdsDoubles } from '../demand.ts';
import type { Rule } from './rule.ts';
import { NEEDS_MIX, blaming, ranked } from './sites.ts';

/** Only doubles that look accidental: a kernel that has a buffer of them means to use them. */
export const fp64: Rule = {
  what: 'double precision',
  needs: NEEDS_MIX,
  source: 'source',
  find(evidence) {
    if (!hasModel(evidence)) return undefined;
    const { executed } = evidence;
    const doubled = ranked(executed.lines, ({ flopsFp64 }) => flopsFp64);
    if (doubled.length === 0 || holdsDoubles(executed)) return [];
    const share = sumOf(doubled, ({ flopsFp64 }) => flopsFp64) / executed.flops;
    return [
      {
        kind: 'fp64',
        message: `Line ${doubled[0].line} computes in double precision, though no buffer holds doubles.`,
        evidence: [
          { label: 'Share of the FLOPs', value: formatPercent(share) },
          { label: 'Cost of a double', value: `${formatNumber(executed.machine.fp64Cost, 2)} floats` },
        ],
        advice:
          'Write constants as floats, such as 0.5f for 0.5, and use float variables, unless it needs the precision.',
        ...blaming(doubled),
        speedup: gainFrom(evidence, ({ instructions }) => ({
          instructions: instructions - sumOf(doubled, (line) => fp64Cost(line, executed)),
        })),
      },
    ];
  },
};

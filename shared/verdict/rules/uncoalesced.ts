import { formatCount } from '../../base/units.ts';
import { listed } from '../../base/words.ts';
import { gainFromMending, hasModel } from '../demand.ts';
import type { Access } from '../executed.ts';
import type { Rule } from './rule.ts';
import { NEEDS_MIX, blaming, likewise, named, perIssue, ranked } from './sites.ts';

/** Of the blocks needed. A contiguous access that starts inside a block stays under it. */
const NOTABLE = 1.75;
/** Lanes further apart than this are on different rows, and not on different structs. */
const LARGEST_STRUCT_BYTES = 64;

const strideText = (strides: number[]): string => `${listed(strides.map(formatCount))} bytes`;

/** `strides` are in bytes, and empty if the addresses follow none. */
export function coalescingAdvice(strides: number[], { bytes, lanes }: Pick<Access, 'bytes' | 'lanes'>): string {
  if (strides.length === 0)
    return 'The lanes’ addresses follow no stride. Sort or bin the indices, so that neighbouring work-items touch neighbouring data.';
  if (strides.every((stride) => Math.abs(stride) <= bytes / lanes))
    return 'The lanes touch neighbouring addresses, but in short runs or from the middle of a cache line. Widen the work-group in dimension 0, and start each row on a multiple of 64 bytes.';
  const apart = `Neighbouring lanes are ${strideText(strides)} apart.`;
  return strides.every((bytes) => Math.abs(bytes) <= LARGEST_STRUCT_BYTES)
    ? `${apart} Give each field an array of its own, or let work-item i take elements i, i + the global size and so on.`
    : `${apart} Let neighbours in dimension 0 touch neighbouring addresses, or pass the data through __local memory.`;
}

function waste({ space, direction, isShaped, blocks, blocksNeeded, issues }: Access): number {
  const isSuspect = space === 'global' && direction !== 'atomic' && !isShaped;
  return isSuspect && blocks >= Math.max(NOTABLE * blocksNeeded, blocksNeeded + 2 * issues) ? blocks - blocksNeeded : 0;
}

export const uncoalesced: Rule = {
  what: 'coalescing',
  needs: NEEDS_MIX,
  source: 'source',
  find(evidence) {
    if (!hasModel(evidence)) return undefined;
    const { accesses, machine } = evidence.executed;
    const wasteful = ranked(accesses, (access) => waste(access) * (access.direction === 'write' ? 2 : 1));
    const [worst] = wasteful;
    if (!worst) return [];
    const blocks = machine.blockBytes === 32 ? 'sectors of 32 bytes' : 'cache lines';
    return [
      {
        kind: 'uncoalesced',
        message: `The ${named(worst)} touches ${perIssue(worst.blocks, worst)} ${blocks} at a time, where ${perIssue(worst.blocksNeeded, worst)} would do.${likewise(wasteful)}`,
        evidence: [
          { label: 'Stride between lanes', value: worst.strides.length > 0 ? strideText(worst.strides) : 'irregular' },
          { label: 'Accesses', value: formatCount(worst.issues) },
        ],
        advice: coalescingAdvice(worst.strides, worst),
        ...blaming(wasteful),
        speedup: gainFromMending(evidence, wasteful, (access) => ({
          ...access,
          strideBytes: access.elementBytes,
          cacheLines: access.cacheLinesNeeded,
          blocks: access.blocksNeeded,
        })),
      },
    ];
  },
};

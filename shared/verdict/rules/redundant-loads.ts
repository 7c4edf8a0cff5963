import { formatBytes, formatNumber } from '../../base/units.ts';
import { gainFromMending, hasModel } from '../demand.ts';
import type { Access, Executed } from '../executed.ts';
import type { Rule } from './rule.ts';
import { NEEDS_MIX, blaming, likewise, named, ranked } from './sites.ts';

/** How often an access covers its buffer, and how often each sub-group issues it. A stencil stays under both. */
const NOTABLE = { reuse: 8, issues: 16 };
/** A table this small, such as a filter's weights, is as cheap to read as a tile if all lanes want one element. */
const CACHED_BYTES = 2 ** 14;
/** A read from a tile in local memory still costs about half of one from the cache. */
const LEFT_OF_READ = 0.5;

const reuseOf = ({ bytes, buffer }: Access, { buffers }: Executed): number => bytes / (buffers[buffer]?.bytes ?? NaN);

function repeats(access: Access, executed: Executed): number {
  const { space, direction, isShaped, issues, strides } = access;
  if (space !== 'global' || direction === 'atomic' || isShaped || strides.length === 0) return 0;
  const isBroadcast = direction === 'read' && strides.every((stride) => stride === 0);
  if (isBroadcast && (executed.buffers[access.buffer]?.bytes ?? 0) <= CACHED_BYTES) return 0;
  return reuseOf(access, executed) >= NOTABLE.reuse && issues >= NOTABLE.issues * executed.subGroups ? issues : 0;
}

function staged(access: Access, executed: Executed): Access {
  const { direction, issues, cacheLines, cacheLinesNeeded, blocks, blocksNeeded } = access;
  const saved = 1 - (direction === 'write' ? 1 / reuseOf(access, executed) : LEFT_OF_READ);
  // What is uncoalesced stays so, since that is another finding's gain.
  return {
    ...access,
    issues: issues * (1 - saved),
    cacheLines: cacheLines - saved * cacheLinesNeeded,
    blocks: blocks - saved * blocksNeeded,
  };
}

export const redundantLoads: Rule = {
  what: 'repeated accesses',
  needs: NEEDS_MIX,
  source: 'source',
  find(evidence) {
    if (!hasModel(evidence)) return undefined;
    const { executed } = evidence;
    const repeated = ranked(executed.accesses, (one) => repeats(one, executed) * (one.direction === 'write' ? 2 : 1));
    const [worst] = repeated;
    if (!worst) return [];
    return [
      {
        kind: 'redundant-loads',
        message: `The ${named(worst)} goes to global memory ${formatNumber(reuseOf(worst, executed), 3)} times for each element.${likewise(repeated)}`,
        evidence: [
          { label: 'Asked for', value: formatBytes(worst.bytes) },
          { label: `Size of ${worst.buffer}`, value: formatBytes(executed.buffers[worst.buffer]?.bytes) },
        ],
        advice:
          worst.direction === 'write'
            ? 'Keep the running value in a private variable, and write it once after the loop.'
            : 'Read each value once: keep what a work-item reuses in a private variable, and what its work-group shares in a __local tile.',
        ...blaming(repeated),
        speedup: gainFromMending(evidence, repeated, (access) => staged(access, executed)),
      },
    ];
  },
};

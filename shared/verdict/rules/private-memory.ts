import { formatBytes, formatCount } from '../../base/units.ts';
import { headroom } from '../bottleneck.ts';
import { gainFromSaving, tightest, type Rule } from './rule.ts';

export const privateMemory: Rule = {
  what: 'private memory',
  needs: 'the kernel’s properties',
  find(evidence, { limiter }) {
    const { code, activity, traffic, events } = evidence;
    if (code?.privateBytes === undefined) return undefined;
    if (code.privateBytes === 0) return [];
    const written = traffic?.find(({ level }) => level === 'l1')?.writtenBytes;
    if (typeof written === 'number') {
      // Counters cannot tell its writes from those of spills. Without spills, few writes show that it is not in use.
      if (code.spillBytes || written < code.privateBytes * (events?.threads ?? 0)) return [];
    }
    const cap = limiter === 'memory' || limiter === 'cache' ? null : headroom(evidence);
    return [
      {
        kind: 'private-memory',
        message: `Each thread keeps ${formatCount(code.privateBytes)} bytes of private variables in memory, and not in registers.`,
        evidence: [
          { label: 'Private memory for each thread', value: formatBytes(code.privateBytes) },
          ...(written ? [{ label: 'Written to L1', value: formatBytes(written) }] : []),
        ],
        advice: 'Index private arrays only with constants, by unrolling their loops, or make them smaller.',
        speedup: tightest(cap, gainFromSaving(activity?.stalls?.sbid ?? activity?.stalled)),
      },
    ];
  },
};

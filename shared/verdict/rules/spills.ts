import { formatBytes, formatCount, formatPercent } from '../../base/units.ts';
import { headroom } from '../bottleneck.ts';
import { gainFromSaving, tightest, type Rule } from './rule.ts';

const LARGE_REGISTER_FILE = 256;

export const spills: Rule = {
  what: 'spills',
  needs: 'the kernel’s properties',
  find(evidence, { limiter }) {
    const { code, activity, traffic } = evidence;
    if (code?.spillBytes === undefined) return undefined;
    if (code.spillBytes === 0) return [];
    const waiting = activity?.stalls?.sbid ?? activity?.stalled;
    const written = traffic?.find(({ level }) => level === 'l1')?.writtenBytes;
    const isLarge = (code.registers ?? 0) >= LARGE_REGISTER_FILE;
    // Spills add to the traffic, so a full level of memory does not cap their gain.
    const cap = limiter === 'memory' || limiter === 'cache' ? null : headroom(evidence);
    return [
      {
        kind: 'spills',
        message: `Each thread spills ${formatCount(code.spillBytes)} bytes of registers to memory, and waits to read them back.`,
        evidence: [
          { label: 'Spilled for each thread', value: formatBytes(code.spillBytes) },
          ...(code.registers ? [{ label: 'Registers', value: formatCount(code.registers) }] : []),
          ...(waiting ? [{ label: 'Time stalled', value: formatPercent(waiting) }] : []),
          ...(written ? [{ label: 'Written to L1', value: formatBytes(written) }] : []),
        ],
        advice: `Keep fewer values alive at once: use a smaller tile or unroll less${isLarge ? '' : ', or give each work-item more registers, with a narrower sub-group or a larger register file'}.`,
        speedup: tightest(cap, gainFromSaving(waiting)),
      },
    ];
  },
};

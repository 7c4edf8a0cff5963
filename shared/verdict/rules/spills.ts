import { formatBytes, formatCount, formatPercent } from '../../base/units.ts';
import { headroom } from '../bottleneck.ts';
import { gainFromSaving, tightest, type Rule } from './rule.ts';
import { blaming } from './sites.ts';

const LARGE_REGISTER_FILE = 255;
/** Without counters of stalls, spilling as much as the registers hold is taken to add this many times the time. */
const SPILL_COST = 8;

export const spills: Rule = {
  what: 'spills',
  needs: 'the kernel’s properties',
  find(evidence, { limiter }) {
    const { code, activity, traffic, blame, executed } = evidence;
    if (code?.spillBytes === undefined) return undefined;
    if (code.spillBytes === 0) return [];
    const waiting = activity?.stalls?.sbid ?? activity?.stalled;
    const written = traffic?.find(({ level }) => level === 'l1')?.writtenBytes;
    const isLarge = (code.registers ?? 0) >= LARGE_REGISTER_FILE;
    // Spills add to the traffic, so a full level of memory does not cap their gain.
    const isCapped = limiter !== 'memory' && limiter !== 'cache' && executed?.machine.isMeasured !== false;
    const spilledShare =
      code.registers && code.registerBytes && code.spillBytes / (code.registers * code.registerBytes);
    const bySize = spilledShare ? 1 + SPILL_COST * spilledShare : null;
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
        ...(blame?.spillLines && blaming(blame.spillLines.map((line) => ({ line })))),
        speedup: tightest(isCapped ? headroom(evidence) : null, gainFromSaving(waiting) ?? bySize),
      },
    ];
  },
};

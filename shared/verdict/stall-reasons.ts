import type { Activity, StallReason } from './evidence.ts';

/** Each reason as what a thread waits for, with the usual cure. */
export const stallReasons: Record<StallReason, { name: string; advice: string }> = {
  sbid: {
    name: 'loads and other long operations (SBID)',
    advice: 'Load earlier or prefetch, use wider loads, and reuse values in registers or local memory.',
  },
  send: { name: 'the send unit', advice: 'Send fewer messages, with vector or block loads and stores.' },
  alu: { name: 'results of arithmetic', advice: 'Interleave independent chains, as with several accumulators.' },
  pipe: { name: 'a busy pipe', advice: 'Move work to another pipe, or use cheaper forms of division and math.' },
  barrier: { name: 'barriers', advice: 'Do more between barriers, even out the work, or use smaller work-groups.' },
  control: { name: 'branches', advice: 'Unroll short loops, and replace short branches with selects.' },
  fetch: { name: 'instruction fetch', advice: 'Make the hot loop smaller, by unrolling and inlining less.' },
  other: { name: 'other causes', advice: 'Sample the stalls of each instruction to see where it waits.' },
};

/** The longest first. */
export const rankedStalls = ({ stalls = {} }: Activity = {}): { reason: StallReason; share: number }[] =>
  Object.entries(stalls)
    .map(([reason, share]) => ({ reason: reason as StallReason, share }))
    .sort((a, b) => b.share - a.share);

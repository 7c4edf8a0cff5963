import { formatCount, formatPercent, plural } from '../../base/units.ts';
import { headroom } from '../bottleneck.ts';
import { LAUNCH_SECONDS, gainFromFilling, hasModel } from '../demand.ts';
import { tightest, type Rule } from './rule.ts';

export const smallLaunch: Rule = {
  what: 'launch size',
  needs: 'the number of threads',
  find(evidence, { limiter }) {
    const { events: { threads } = {}, threadSlots, timeNs } = evidence;
    if (!threads || !threadSlots) return undefined;
    const isModelled = hasModel(evidence) && !evidence.executed.machine.isMeasured;
    if (threads >= threadSlots / 2 || (limiter !== 'launch' && !isModelled)) return [];
    return [
      {
        kind: 'small-launch',
        message: `The launch has ${plural(threads, 'hardware thread')}, which fill ${formatPercent(threads / threadSlots, 2)} of the device.`,
        evidence: [{ label: 'Threads that the device holds', value: formatCount(threadSlots) }],
        advice: 'Spread the work over more work-items, or join several launches into one.',
        speedup: isModelled
          ? gainFromFilling(evidence)
          : tightest(headroom(evidence), threadSlots / threads, timeNs / 1e9 / LAUNCH_SECONDS),
      },
    ];
  },
};

import { runRequest } from '../../../../shared/api/kernels.ts';
import type { RunResult } from '../../../../shared/kernels/result.ts';
import { formatCount, formatDuration, formatPercent } from '../../../../shared/base/units.ts';
import { runPrepared } from '../../../kernels/run/run.ts';
import { NotChecked, unsupported, type Experiment, type Judgement } from '../experiment.ts';
import { withPrepared, withoutAdvice } from '../launches.ts';
import { WORKLOAD, workload } from '../workload.ts';
import { MAX_OVERCLOCK } from './intrinsics.ts';

const request = runRequest.parse({ launch: workload, repeats: 5, keepOutputs: false });

/** A whole run, as a user would get it, with the probes in their most informative form. */
export const probes: Experiment<RunResult> = {
  area: 'intrinsics',
  activity: 'Running a kernel with probes',
  needs: ['kernels'],
  after: ['kernel-answer', 'intrinsics-build'],
  observe: (subject) =>
    withPrepared(subject, { launch: workload }, (session, prepared) =>
      withoutAdvice(runPrepared(subject.app, session, { ...prepared, probed: prepared.probed.slice(0, 1) }, request)),
    ),
  assumptions: [
    {
      id: 'probes-work',
      premise: true,
      assumed: 'With probes, a kernel gives the same outputs, and a record for each of its threads.',
      consequence: 'The thread view is missing, or describes a kernel that computes something else.',
      judge: ({ probe, threads, threadsMissing, notes, facts }: RunResult): Judgement => {
        if (!probe || !threads) return { holds: false, observed: [threadsMissing?.message, ...notes].join(' ') };
        const expected = WORKLOAD.items / (probe.facts.simdWidth ?? NaN);
        return {
          holds: probe.outputs.verdict === 'identical' && threads.count === expected,
          observed:
            `${probe.outputs.message} ${formatCount(threads.count)} of ${formatCount(expected)} records, at ` +
            `SIMD${probe.facts.simdWidth} (SIMD${facts.simdWidth} without probes). The time changed by ${formatPercent(probe.cost, 2)}.`,
        };
      },
    },
    {
      id: 'threads-align',
      assumed: 'Once the EUs’ counters are aligned, the threads fit inside the kernel’s own time.',
      consequence: 'The thread view is stretched, and findings about tails and late starts are false.',
      judge: ({ probe, threads, hardware }: RunResult): Judgement => {
        if (!probe || !threads?.spanCycles)
          throw new NotChecked({ reason: 'failed', message: 'The probes gave no valid record.' });
        if (!hardware.cyclesPerSecond) throw unsupported('The driver states no clock rate.');
        const spanNs = (threads.spanCycles * 1e9) / hardware.cyclesPerSecond;
        return {
          holds: spanNs <= probe.time.maxNs * MAX_OVERCLOCK,
          observed:
            `At the highest clock they span ${formatDuration(spanNs)}, and the kernel took ` +
            `${formatDuration(probe.time.medianNs)}. They were aligned by ${threads.alignment.method}.`,
        };
      },
    },
  ],
};

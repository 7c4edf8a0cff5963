import { sum } from '../../../../shared/base/numbers.ts';
import { formatCount } from '../../../../shared/base/units.ts';
import type { Experiment, Judgement } from '../experiment.ts';
import { readWords, withLoaded } from '../launches.ts';
import { workload, workloadAnswer } from '../workload.ts';

interface Outputs {
  out: Uint32Array;
  total: number;
}

export const kernel: Experiment<Outputs> = {
  area: 'kernels',
  activity: 'Running a kernel',
  needs: ['kernels'],
  observe: (subject) =>
    withLoaded(subject, { launch: workload }, async (loaded) => ({
      out: await readWords(loaded, 'out'),
      total: (await readWords(loaded, 'total'))[0],
    })),
  assumptions: [
    {
      id: 'kernel-answer',
      premise: true,
      assumed: 'A kernel with local memory, a barrier and atomics builds through ocloc and gives the known answer.',
      consequence: '`zescope run` and the Kernels page fail or give wrong outputs on this GPU.',
      judge: ({ out, total }: Outputs): Judgement => {
        const answer = workloadAnswer();
        const right = answer.filter((word, item) => out[item] === word).length;
        const totalIsRight = total === sum(answer) % 2 ** 32;
        return {
          holds: right === answer.length && totalIsRight,
          observed:
            `${formatCount(right)} of ${formatCount(answer.length)} values are right, ` +
            `and their atomic sum is ${totalIsRight ? 'right' : 'wrong'}.`,
        };
      },
    },
  ],
};

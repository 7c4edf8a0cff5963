import type { LaunchCounter } from '../../../../shared/kernels/result.ts';
import { lookupOf } from '../../../../shared/counters/lookup.ts';
import { plainName } from '../../../../shared/counters/near-matches.ts';
import { isSpoilingFlag } from '../../../../shared/counters/query-report.ts';
import { sum } from '../../../../shared/base/numbers.ts';
import { formatCount, formatDuration, plural } from '../../../../shared/base/units.ts';
import { listed } from '../../../../shared/base/words.ts';
import { catalogues } from '../../../counters/catalogues.ts';
import { counters } from '../../../counters/counters.ts';
import { NotChecked, PURPOSE, unsupported, type Experiment, type Judgement } from '../experiment.ts';
import { launchOnce, withLoaded, type Timed } from '../launches.ts';
import { WORKLOAD, lengthened, workload } from '../workload.ts';

/** By `plainName`. Later GPUs count a compute engine's work-groups apart from the render engine's. */
const THREAD_COUNT = /^(csthreads|xvecomputethreadcount|asyncgpgputhreadexitcount)$/;
const GROUP_COUNT = /^(async)?gpgputhreadgroupcount$/;

interface Queried {
  group: string;
  launch: Timed;
  report: LaunchCounter[];
  simdWidth: number;
}

function valueOf({ value }: LaunchCounter): number {
  if (value === null) throw new NotChecked({ reason: 'dropped', message: 'The driver marked the report as spoilt.' });
  return Number(value);
}

export const query: Experiment<Queried> = {
  area: 'queries',
  activity: 'Counting a kernel',
  needs: ['kernels', 'counters'],
  after: ['kernel-answer'],
  async observe(subject) {
    const { app, device, user } = subject;
    const group = [...lookupOf(await app.get(catalogues).of(device), 'event').groups.keys()].at(0);
    if (!group) throw new Error('It lists no event-based metric group.');
    return withLoaded(subject, { launch: workload, counters: true }, async (loaded) => {
      const step = await lengthened(loaded);
      const holder = { owner: user.name, purpose: PURPOSE };
      const launch = await app.get(counters).whilePaused(device.uuid, holder, () => launchOnce(loaded, step, [group]));
      return { group, launch, report: launch.counters ?? [], simdWidth: loaded.plain.facts.simdWidth ?? NaN };
    });
  },
  assumptions: [
    {
      id: 'query-works',
      premise: true,
      assumed: 'A query around a kernel gives a good report, with flags such as ReportLost to say when it is not.',
      consequence: 'Runs and traces have no counters, or show the zeros of a spoilt report as good.',
      judge: ({ group, report }: Queried): Judgement => {
        const good = report.every(({ value }) => value !== null);
        const flags = report.map(({ name }) => name).filter(isSpoilingFlag);
        const marks =
          flags.length > 0 ? `${good ? 'none' : 'one'} of ${listed(flags)} set` : 'no flag that zescope knows';
        return {
          holds: good && flags.length > 0,
          observed: `${group} gave ${plural(report.length, 'value')}, with ${marks}.`,
        };
      },
    },
    {
      id: 'query-interval',
      assumed: 'A query covers its kernel: GpuTime is at least the kernel’s time, and no more than the host waited.',
      consequence: 'A run’s counters miss part of the kernel, or take in other work.',
      judge: ({ group, report, launch }: Queried): Judgement => {
        const gpuTime = report.find(({ name }) => name === 'GpuTime');
        if (!gpuTime) throw unsupported(`${group} has no GpuTime.`);
        const [queryNs, waitedNs] = [valueOf(gpuTime), launch.raw!.stamps.elapsedNs];
        const [query, kernel, waited] = [queryNs, launch.durationNs, waitedNs].map((ns) => formatDuration(ns, 4));
        return {
          holds: queryNs >= 0.99 * launch.durationNs && queryNs <= 1.01 * waitedNs,
          observed: `GpuTime is ${query}, the kernel took ${kernel}, and the host waited ${waited}.`,
        };
      },
    },
    {
      id: 'query-counts',
      assumed: 'A query counts exactly the work-groups and hardware threads of its launch.',
      consequence: 'A run’s counters include other programs’ work, or only a part of the GPU.',
      judge: ({ group, report, simdWidth }: Queried): Judgement => {
        const groups = WORKLOAD.items / WORKLOAD.groupSize;
        const countOf = (pattern: RegExp, launched: number) => {
          const parts = report.filter(({ name }) => pattern.test(plainName(name)));
          const name = parts.map((part) => part.name).join(' + ');
          return parts.length > 0 ? [{ name, counted: sum(parts.map(valueOf)), launched }] : [];
        };
        const threads = groups * Math.ceil(WORKLOAD.groupSize / simdWidth);
        const counts = [...countOf(GROUP_COUNT, groups), ...countOf(THREAD_COUNT, threads)];
        if (counts.length === 0) throw unsupported(`${group} counts neither.`);
        const texts = counts.map(
          ({ name, counted, launched }) => `${name} is ${formatCount(counted)} for ${formatCount(launched)} launched`,
        );
        return {
          holds: counts.every(({ counted, launched }) => counted === launched),
          observed: `${texts.join('; ')}.`,
        };
      },
    },
  ],
};

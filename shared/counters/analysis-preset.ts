// The counters that a kernel's verdict goes by, from as few metric groups as hold them.
import { greatest } from 'd3-array';
import { metricsOf, type Catalogue, type MetricGroup, type Sampling } from './catalogue.ts';
import { plainName } from './near-matches.ts';

const whole = (...patterns: string[]): RegExp => new RegExp(`^(${patterns.join('|')})$`);

const ACTIVITY = 'xve(active|stall)';
const PIPES = 'xveinstexecuted(alu\\d|xmx|send)all(utilization)?|(fpu|em|xmx|send)active';
const MEMORY = 'gpumemorybyte(read|write)|gti(read|write)throughput';
const STALLS = 'xvestall(aluwr|barrier|control|instfetch|other|pipestall|sbid|sendwr)';

/** Each is worth a pass. */
const NEEDS = [ACTIVITY, PIPES, MEMORY, STALLS].map((pattern) => whole(pattern));

/** These come along wherever a chosen group has them. */
const WANTED = whole(
  ACTIVITY,
  PIPES,
  MEMORY,
  STALLS,
  'gputime|gpucoreclocks|gpusliceclockscount',
  'xvethreads?occupancy(all)?|xvesharedfunctionaccesshold',
  'asyncgpgputhreadexitcount|xvecomputethreadcount|csthreads',
  '(slm|loadstorecache|l3|sysmem)bytes?(read|write|written)|sysmemtransaction(read|write)',
  'loadstorecache(hit|access)|l3(hit|miss|read|write|shaderthroughput)',
  'slmbankconflictcount|l3atomicaccess|xveatomicaccesscount|shaderatomics',
);

/** A stream has one pass, so it gets the best group alone. */
export function analysisEvents(catalogue: Catalogue, groups: MetricGroup[], sampling: Sampling): string[] {
  const holdings = groups.map((group) => {
    const names = [...new Set(metricsOf(catalogue, group).map(({ name }) => name))].filter((name) =>
      WANTED.test(plainName(name)),
    );
    return { group, names, meets: NEEDS.filter((need) => names.some((name) => need.test(plainName(name)))) };
  });
  const events: string[] = [];
  const [unmet, held] = [new Set(NEEDS), new Set<string>()];
  const gainOf = ({ meets }: (typeof holdings)[number]): number => meets.filter((need) => unmet.has(need)).length;
  const newIn = ({ names }: (typeof holdings)[number]): string[] => names.filter((name) => !held.has(name));
  do {
    const best = greatest(holdings, (a, b) => gainOf(a) - gainOf(b) || newIn(a).length - newIn(b).length);
    if (!best || gainOf(best) === 0) break;
    events.push(...best.names.map((name) => `${best.group.name}.${name}`));
    for (const name of best.names) held.add(name);
    for (const need of best.meets) unmet.delete(need);
  } while (sampling === 'event');
  return events;
}

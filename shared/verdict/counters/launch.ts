import { group as groupBy } from 'd3-array';
import type { KernelEvidence } from '../evidence.ts';
import { counterEvidence, type CounterContext } from './evidence.ts';

interface Counted {
  group: string;
  name: string;
  tile: number | null;
  value: number | bigint | null;
}

/** The evidence of the counters that were queried around one launch. */
export function launchEvidence(counters: Counted[], context: CounterContext): KernelEvidence | undefined {
  const passes = [...groupBy(counters, ({ group, tile }) => `${tile} ${group}`).values()].map((own) => ({
    group: own[0].group,
    device: '',
    deviceName: context.device?.name ?? 'the device',
    tile: own[0].tile,
    launches: 1,
    counters: Object.fromEntries(own.map(({ name, value }) => [name, Number(value ?? NaN)])),
  }));
  return counterEvidence(passes, context);
}

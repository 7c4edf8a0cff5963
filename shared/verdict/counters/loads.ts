import type { KernelFigures } from '../evidence.ts';
import { cacheCeilings, designs, memoryCeiling, type DeviceHints } from './hardware.ts';
import { memoryLoads, trafficOf } from './memory.ts';
import { firstOf, type Reading } from './pass.ts';
import { flopRates, pipeLoads, type Engines } from './pipes.ts';

type Loads = Required<Pick<KernelFigures, 'units' | 'flops' | 'traffic'>> & Pick<KernelFigures, 'clockHz'>;

/** The speed of light. The ceilings on the chip go by the clock that it really ran at. */
export function loadsOf(readings: Reading[], engines: Engines, hints: DeviceHints, timeNs: number): Loads {
  const { family, xves } = engines;
  const { stacks = 1 } = hints;
  const clockHz = firstOf(readings, (each) =>
    each.clocks && each.timeNs ? (each.clocks * 1e9) / each.timeNs : undefined,
  );
  const flops = flopRates(readings, engines);
  const traffic = trafficOf(readings);
  const ceilings = {
    ...cacheCeilings(family, xves && clockHz && (xves / designs[family].xvesPerCore) * clockHz, stacks),
    memory: memoryCeiling(family, xves, hints, stacks),
  };
  return {
    units: [...pipeLoads(readings, engines, flops), ...memoryLoads(traffic, timeNs, ceilings)],
    flops,
    traffic,
    clockHz,
  };
}

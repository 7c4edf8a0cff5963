import type { Experiment } from '../experiment.ts';
import { alignment } from './alignment.ts';
import { catalogue } from './catalogue.ts';
import { intrinsics } from './intrinsics.ts';
import { kernel } from './kernel.ts';
import { load } from './load.ts';
import { probes } from './probes.ts';
import { query } from './query.ts';
import { sensors } from './sensors.ts';
import { stallSampling } from './stall-sampling.ts';
import { stream } from './stream.ts';
import { sysmanIdentity } from './sysman-identity.ts';
import { timer } from './timer.ts';

/** In the order in which they are done. Those that run kernels come last, as a kernel can take the GPU with it. */
export const experiments: Experiment[] = [
  catalogue,
  stream,
  sysmanIdentity,
  sensors,
  kernel,
  timer,
  alignment,
  load,
  stallSampling,
  query,
  intrinsics,
  probes,
];

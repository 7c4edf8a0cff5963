import { symlinkSync } from 'node:fs';
import path from 'node:path';
import type { TracePlan } from '../../shared/api/tracing.ts';
import { builtPath, nativePath } from '../system/paths.ts';
import { simulatorVariables, type Model } from '../devices/simulator/variables.ts';
import { RANK_VARIABLES } from './rank.ts';

const PRELOAD = 'libzescope_preload.so';
const TRACER = 'libzescope_tracer.so';
/** It is not built where OpenCL's headers are missing, and a loader then passes over it. */
const OPENCL_LAYER = 'libzescope_opencl_tracer.so';
const ITT_COLLECTOR = 'libzescope_itt.so';

export function checkTracerIsBuilt(): void {
  for (const library of [PRELOAD, TRACER, ITT_COLLECTOR]) builtPath(library, 'The tracer');
}

/** LD_PRELOAD is split at spaces and colons, with no way to escape them. */
function preloadPath(folder: string): string {
  if (!/[ :]/.test(nativePath(PRELOAD))) return nativePath(PRELOAD);
  symlinkSync(nativePath(PRELOAD), path.join(folder, PRELOAD));
  return path.join(folder, PRELOAD);
}

/** Under this environment, each process that uses Level Zero, OpenCL or ITT writes a log in `folder`. */
export function tracingEnvironment(
  env: NodeJS.ProcessEnv,
  folder: string,
  { queries, simulator }: TracePlan,
  filters: string[],
): NodeJS.ProcessEnv {
  const joined = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join(':');
  return {
    ...env,
    ...(simulator && simulatorVariables({ ...simulator, model: simulator.model as Model })),
    ...(queries.length > 0 && { ZET_ENABLE_METRICS: '1' }),
    ZE_ENABLE_TRACING_LAYER: '1',
    LD_PRELOAD: joined(env.LD_PRELOAD, preloadPath(folder)),
    // A program built with AddressSanitizer would refuse to start after a preloaded library.
    ASAN_OPTIONS: joined('verify_asan_link_order=0', env.ASAN_OPTIONS),
    OPENCL_LAYERS: joined(env.OPENCL_LAYERS, nativePath(OPENCL_LAYER)),
    INTEL_LIBITTNOTIFY64: nativePath(ITT_COLLECTOR),
    ZESCOPE_TRACE_VARIABLES: RANK_VARIABLES.join('\n'),
    ZESCOPE_TRACE_FOLDER: folder,
    ZESCOPE_TRACE_LIBRARY: nativePath(TRACER),
    ZESCOPE_TRACE_KERNELS: filters.join('\n'),
    ZESCOPE_TRACE_GROUPS: queries.map(({ device, group }) => `${device} ${group}`).join('\n'),
  };
}

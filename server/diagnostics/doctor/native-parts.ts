import { existsSync } from 'node:fs';
import type { Check } from '../../../shared/api/doctor.ts';
import { listed } from '../../../shared/base/words.ts';
import { installAdvice } from '../../system/advice.js';
import type { Need } from '../../system/packages.js';
import { nativePath } from '../../system/paths.ts';

/** By what they are built from. The simulator, the mix and the sandbox have rows of their own. */
const PARTS: { capability: string; headers?: Need; files: string[] }[] = [
  {
    capability: 'Support for Level Zero',
    headers: 'levelZeroHeaders',
    files: ['metrics.node', 'sysman.node', 'launch.node', 'libzescope_tracer.so', 'libzescope_preload.so'],
  },
  {
    capability: 'Support for OpenCL',
    headers: 'openClHeaders',
    files: ['opencl.node', 'libzescope_capture.so', 'libzescope_opencl_tracer.so'],
  },
  {
    capability: 'Other native parts',
    files: [
      'clock.node',
      'columns.node',
      'memory-file.node',
      'json.node',
      'buffers.node',
      'nvml.node',
      'libzescope_itt.so',
    ],
  },
];

export const isBuilt = (file: string): boolean => existsSync(nativePath(file));

export const installAndBuild = (...needs: Need[]): string =>
  `${needs.length > 0 ? `${installAdvice(...needs)} Then run` : 'Run'} \`npm run build\` in the zescope folder.`;

/** A part whose headers were missing was left out of the build, and only says later that it was not built. */
export function buildChecks(has = isBuilt): Check[] {
  const compiler: Need[] = has('clock.node') ? [] : ['compiler', 'make'];
  return PARTS.flatMap(({ capability, headers, files }): Check[] => {
    const missing = files.filter((file) => !has(file));
    if (missing.length === 0) return [];
    const fix = headers
      ? `${installAndBuild(...compiler, headers)} Headers that you have elsewhere can be named in ZESCOPE_HEADERS.`
      : installAndBuild(...compiler);
    const state = missing.length < files.length ? 'partial' : 'absent';
    return [{ capability, state, message: `The build left out ${listed(missing, 'and', Infinity)}.`, fix }];
  });
}

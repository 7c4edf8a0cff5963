import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { findIntelTool } from '../../system/intel-tools.ts';
import type { Model } from './variables.ts';

/** The newest desktop GPU that the installed ocloc compiles for, so that its kernels also have assembly. */
export async function autoModel(env: NodeJS.ProcessEnv): Promise<Model> {
  const ocloc = findIntelTool('ocloc', env);
  if (!ocloc) return 'arc';
  // It fails for a name that it does not know. If it is broken, a run says so: counters and telemetry need no compiler.
  return promisify(execFile)(ocloc, ['ids', 'bmg'], { env, timeout: 30_000 }).then(
    () => 'bmg',
    () => 'arc',
  );
}

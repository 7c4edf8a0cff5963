import { ZescopeError } from '../../../shared/base/errors.ts';
import type { App } from '../../app/app.ts';
import { listTargets } from '../../kernels/ocloc/targets.ts';
import { Workspace } from '../../kernels/process/workspace.ts';
import type { Model } from './variables.ts';

/** The newest desktop GPU that the installed ocloc compiles for, so that its kernels also have assembly. */
export async function autoModel(app: App): Promise<Model> {
  try {
    const targets = await Workspace.use(app, undefined, listTargets);
    return targets.some(({ name }) => name.startsWith('bmg')) ? 'bmg' : 'arc';
  } catch (error) {
    // Counters and telemetry need no compiler, and a run says what is wrong with it.
    if (error instanceof ZescopeError) return 'arc';
    throw error;
  }
}

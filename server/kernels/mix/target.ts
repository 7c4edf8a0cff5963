// Which GPU a mix is for: that decides the branches of the source's #if, and may decide the width of a sub-group.
import { DEFAULT_WIDTH, type MixRequest } from '../../../shared/api/mix.ts';
import { subGroupWidths, type SubGroupWidth } from '../../../shared/kernels/mix/result.ts';
import type { JobContext } from '../../app/jobs.ts';
import { deviceRegistry } from '../../devices/registry.ts';
import { findKernel } from '../arguments/bind.ts';
import { chooseTarget } from '../isa/choose-target.ts';
import { compileIsa } from '../isa/compile-isa.ts';
import { oclocPath } from '../ocloc/ocloc.ts';
import { recordedNames } from '../ocloc/recorded.ts';
import type { Requester } from '../process/confine.ts';
import type { Workspace } from '../process/workspace.ts';
import type { Compiled } from '../source/compile.ts';
import type { Target } from '../source/target.ts';
import { prototypesFor } from './prototypes.ts';

/** An Arc B580, which has doubles, images, DPAS and 2D block I/O. It takes no ocloc to count for it. */
const USUAL_DESIGN = '20.1.4';

function usualTarget(): Target {
  const names = recordedNames(USUAL_DESIGN);
  const extensions = names.filter((name) => name.startsWith('cl_'));
  return {
    dialect: 'intel',
    ipVersion: USUAL_DESIGN,
    extensions,
    features: names.filter((name) => !extensions.includes(name)),
  };
}

export async function targetOf(
  { launch, target, device }: MixRequest,
  workspace: Workspace,
  { app }: Requester,
): Promise<Target> {
  const named = target === undefined && device !== undefined ? await app.get(deviceRegistry).find(device) : undefined;
  const isAsked = target !== undefined || (named?.kind === 'level-zero' && !named.simulated && oclocPath(workspace));
  const chosen = isAsked ? await chooseTarget(app, workspace, { ...launch, target, device }) : usualTarget();
  return { ...chosen, prelude: prototypesFor };
}

const known = (lanes?: number): SubGroupWidth | undefined => subGroupWidths.find((width) => width === lanes);

export const requiredWidth = ({ kernels }: Compiled, kernel: string): SubGroupWidth | undefined =>
  known(findKernel(kernels, kernel).requiredWidth);

/** The one asked for, or else the one that the kernel requires, or else the one that ocloc chooses for the named GPU. */
export async function widthOf(
  { launch, width, target, device }: MixRequest,
  compiled: Compiled,
  kernel: string,
  job: Requester & JobContext,
): Promise<{ width: SubGroupWidth; note?: string }> {
  const required = requiredWidth(compiled, kernel);
  if (width && required && width !== required)
    return { width, note: `The kernel requires sub-groups of ${required} lanes, and may misbehave with ${width}.` };
  const gpu = compiled.target?.gpu;
  if (width || required || !gpu) return { width: width ?? required ?? DEFAULT_WIDTH };
  const [{ simdWidth }] = (await compileIsa({ ...launch, kernel, target, device }, job)).kernels;
  return { width: known(simdWidth) ?? DEFAULT_WIDTH, note: `ocloc compiles it for ${gpu.name} at SIMD${simdWidth}.` };
}

// Which GPU a mix is for: that decides the branches of the source's #if, and may decide the width of a sub-group.
import { DEFAULT_WIDTH, type MixRequest } from '../../../shared/api/mix.ts';
import { ZescopeError } from '../../../shared/base/errors.ts';
import { hasWideEus } from '../../../shared/kernels/ip-version.ts';
import { subGroupWidths, type SubGroupWidth } from '../../../shared/kernels/mix/result.ts';
import type { Device } from '../../../shared/model/device.ts';
import type { App } from '../../app/app.ts';
import { deviceRegistry } from '../../devices/registry.ts';
import { driverEnvironment } from '../../devices/simulator/environment.ts';
import { hasGpu } from '../../devices/simulator/has-gpu.ts';
import { findKernel } from '../arguments/bind.ts';
import { chooseTarget } from '../isa/choose-target.ts';
import { compiledWidth } from '../isa/compile-isa.ts';
import { recordedNames } from '../ocloc/recorded.ts';
import type { Requester } from '../process/confine.ts';
import { deviceHardware } from '../process/runner-process.ts';
import type { Workspace } from '../process/workspace.ts';
import type { Compiled } from '../source/compile.ts';
import { sortedNames, type Target } from '../source/target.ts';
import { prototypesFor } from './prototypes.ts';

/** An Arc B580, which has doubles, images, DPAS and 2D block I/O. It takes no ocloc to count for it. */
const USUAL_DESIGN = '20.1.4';
const WARP = 32;

export interface MixTarget extends Target {
  /** Set if the device runs every kernel at one width, unless the kernel requires another. */
  fixedWidth?: SubGroupWidth;
}

const recordedTarget = (ipVersion = USUAL_DESIGN): Target => ({
  dialect: 'intel',
  ipVersion,
  ...sortedNames(recordedNames(ipVersion)),
});

/** The named one, or else the first Intel GPU. Listing starts every driver, so it is spared where there is no GPU. */
async function deviceOf(app: App, name: MixRequest['device']): Promise<Device | undefined> {
  const registry = app.get(deviceRegistry);
  if (name !== undefined) return registry.find(name);
  if (!(await app.get(driverEnvironment)).model && !hasGpu()) return undefined;
  return (await registry.list()).devices.find(({ kind, unavailable }) => kind === 'level-zero' && !unavailable.kernels);
}

async function deviceTarget(app: App, name: MixRequest['device']): Promise<MixTarget> {
  const device = await deviceOf(app, name);
  if (!device || device.kind === 'cpu' || device.unavailable.kernels) return recordedTarget();
  // The mix needs no GPU, so a broken one that nobody named must not stop it.
  const asking = app.get(deviceHardware).of(device);
  const hardware = await (name === undefined ? asking.catch(() => undefined) : asking);
  if (!hardware) return recordedTarget();
  if (!device.simulated) return { ...hardware, fixedWidth: hardware.dialect === 'nvidia' ? WARP : undefined };
  // It has its model's extensions however old ocloc is, and runs kernels at twice the width of its EUs.
  return { ...recordedTarget(hardware.ipVersion), fixedWidth: hasWideEus(hardware.ipVersion) ? 32 : 16 };
}

export async function targetOf(
  { launch, target, device }: MixRequest,
  workspace: Workspace,
  { app }: Requester,
): Promise<MixTarget> {
  const chosen = target ? await chooseTarget(app, workspace, { ...launch, target }) : await deviceTarget(app, device);
  return { ...chosen, prelude: prototypesFor };
}

const known = (lanes?: number): SubGroupWidth | undefined => subGroupWidths.find((width) => width === lanes);

export const requiredWidth = ({ kernels }: Compiled, kernel: string): SubGroupWidth | undefined =>
  known(findKernel(kernels, kernel).requiredWidth);

/** The one asked for, or else the one that the kernel requires, or else the one that it would have on the GPU. */
export async function widthOf(
  asked: SubGroupWidth | undefined,
  { fixedWidth }: MixTarget,
  compiled: Compiled,
  kernel: string,
  workspace: Workspace,
): Promise<{ width: SubGroupWidth; note?: string }> {
  const required = requiredWidth(compiled, kernel);
  if (asked && required && asked !== required)
    return {
      width: asked,
      note: `The kernel requires sub-groups of ${required} lanes, and may misbehave with ${asked}.`,
    };
  const width = asked ?? required ?? fixedWidth;
  if (width) return { width };
  const assumed = (reason: string): { width: SubGroupWidth; note: string } => ({
    width: DEFAULT_WIDTH,
    note: `Sub-groups of ${DEFAULT_WIDTH} lanes are assumed${reason}`,
  });
  const gpu = compiled.target?.gpu;
  if (!gpu) return assumed('. With --target, ocloc says at which width it compiles the kernel.');
  try {
    const lanes = await compiledWidth(workspace, compiled, kernel, gpu);
    return { width: known(lanes) ?? DEFAULT_WIDTH, note: `ocloc compiles it for ${gpu.name} at SIMD${lanes}.` };
  } catch (error) {
    if (!(error instanceof ZescopeError) || error.kind === 'cancelled') throw error;
    return assumed(`, as ocloc does not compile it for ${gpu.name}. \`zescope isa\` says why.`);
  }
}

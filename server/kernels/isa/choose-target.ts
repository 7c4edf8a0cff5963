import { DEFAULT_TARGET, type IsaRequest } from '../../../shared/api/mix.ts';
import { ZescopeError, messageOf } from '../../../shared/base/errors.ts';
import { designOf } from '../../../shared/kernels/ip-version.ts';
import type { App } from '../../app/app.ts';
import { deviceRegistry } from '../../devices/registry.ts';
import { requireIntelTool } from '../../system/intel-tools.ts';
import type { Gpu } from '../ocloc/ocloc.ts';
import { findGpu, gpuOf, nameOfDesign } from '../ocloc/targets.ts';
import { badInput } from '../problem.ts';
import { deviceHardware } from '../process/runner-process.ts';
import type { Target } from '../source/target.ts';
import type { Workspace } from '../process/workspace.ts';

type IntelTarget = Target & { gpu: Gpu };

async function withoutDevice(workspace: Workspace, name: string): Promise<IntelTarget> {
  const gpu = await findGpu(workspace, name);
  return { dialect: 'intel', extensions: [], ipVersion: gpu.ipVersion, gpu };
}

/** The named target. Otherwise the named device or the first, of those that Level Zero runs kernels on. */
export async function chooseTarget(
  app: App,
  workspace: Workspace,
  { target, device }: IsaRequest,
): Promise<IntelTarget> {
  requireIntelTool('ocloc', app.config.env);
  if (target) return withoutDevice(workspace, target);
  const registry = app.get(deviceRegistry);
  const named = device === undefined ? undefined : await registry.find(device);
  const intel = [named ?? [], (await registry.list()).devices]
    .flat()
    .find(({ kind, unavailable }) => kind === 'level-zero' && !unavailable.kernels);
  if (!intel) return withoutDevice(workspace, DEFAULT_TARGET);
  const hardware = await app
    .get(deviceHardware)
    .of(intel)
    .catch((error: unknown) => {
      const message = `${intel.name} could not be asked which GPU it is. ${messageOf(error)}`;
      throw new ZescopeError('environment', message, { fix: 'Name a target, as with --target.' });
    });
  const gpu = await gpuOf(workspace, hardware);
  return { dialect: 'intel', extensions: hardware.extensions, ipVersion: gpu.ipVersion, gpu };
}

/** A zebin is for one design, which it states. Only an old one needs a target. */
export async function gpuOfBinary(
  workspace: Workspace,
  { source, target }: IsaRequest,
  ipVersion?: string,
): Promise<Gpu> {
  const named = target ? await findGpu(workspace, target) : undefined;
  if (named && (!ipVersion || designOf(ipVersion) === designOf(named.ipVersion ?? ''))) return named;
  if (!ipVersion) throw badInput(`${source} does not say which GPU it is for.`, 'Name it with --target.');
  const name = (await nameOfDesign(workspace, ipVersion)) ?? ipVersion;
  if (!named) return { name, device: name, ipVersion };
  throw badInput(
    `${source} holds machine code for ${name}, and not for ${target}.`,
    'For another GPU, give its source or SPIR-V.',
  );
}

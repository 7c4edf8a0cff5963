// The GPUs that the installed ocloc compiles for, and which of them a device is.
import { ZescopeError } from '../../../shared/base/errors.ts';
import type { IsaTarget } from '../../../shared/kernels/isa/listing.ts';
import type { KernelDevice } from '../../../shared/kernels/device.ts';
import { designOf, entryFor } from '../../../shared/kernels/ip-version.ts';
import type { Workspace } from '../process/workspace.ts';
import { nameOfDevice, oclocAnswer, oclocFailure, runOcloc, type Gpu } from './ocloc.ts';

/** Names for several GPUs at once. */
const FAMILY = /^(gen\d+\w*|xe\d*p?(-.*)?|version)$/;
/** Ends the name of one revision of a chip, as in `bmg-g21-a0`. */
const STEPPING = /-[a-c]\d(p|-vg)?$/;
const DEVICE_ID = /^0x[0-9a-f]{1,4}$/;

const PRODUCTS: Record<string, string> = {
  skl: 'Skylake, HD 500',
  kbl: 'Kaby Lake, HD 600',
  icllp: 'Ice Lake',
  tgllp: 'Tiger Lake, Iris Xe',
  'adl-p': 'Alder Lake, Iris Xe',
  dg1: 'Iris Xe MAX',
  'acm-g10': 'Arc A770, A750',
  'acm-g11': 'Arc A380',
  'ats-m150': 'Flex 170',
  'ats-m75': 'Flex 140',
  pvc: 'Data Center GPU Max',
  'mtl-h': 'Meteor Lake',
  'arl-h': 'Arrow Lake',
  'lnl-m': 'Lunar Lake',
  'bmg-g21': 'Arc B580, B570',
  'ptl-h': 'Panther Lake',
};

export function targetsInHelp(help: string): IsaTarget[] {
  // A second list holds older names that still work.
  const names = [...help.matchAll(/<device_type> can be: (.*)/g)].flatMap(([, list]) => list.trim().split(/\s*,\s*/));
  return [...new Set(names)]
    .filter((name) => /^[\w-]+$/.test(name) && !FAMILY.test(name) && !STEPPING.test(name))
    .map((name) => ({ name, product: PRODUCTS[name] }));
}

export function listTargets(workspace: Workspace): Promise<IsaTarget[]> {
  return oclocAnswer(workspace, 'targets', async () => {
    const result = await runOcloc(workspace, ['compile', '--help']);
    const targets = targetsInHelp(result.log);
    if (targets.length === 0) throw oclocFailure(result);
    return targets;
  });
}

/** Of a name or an IP version, if ocloc knows it as one design. */
async function ipVersionOf(workspace: Workspace, name: string): Promise<string | undefined> {
  if (!/^\w[\w.-]*$/.test(name) || FAMILY.test(name)) return undefined;
  const versions = await oclocAnswer(workspace, ['ids', name], async () => {
    const { code, log } = await runOcloc(workspace, ['ids', name]);
    return code === 0 ? [...log.matchAll(/\d+\.\d+\.\d+/g)].map(([version]) => version) : [];
  });
  return new Set(versions.map(designOf)).size === 1 ? versions.at(-1) : undefined;
}

/** Of the products that zescope knows, if ocloc has it. */
export async function nameOfDesign(workspace: Workspace, ipVersion: string): Promise<string | undefined> {
  for (const { name, product } of await listTargets(workspace)) {
    if (product && designOf((await ipVersionOf(workspace, name)) ?? '') === designOf(ipVersion)) return name;
  }
  return undefined;
}

async function targetStarting(workspace: Workspace, start: string): Promise<string | undefined> {
  const bare = (name: string): string => name.replaceAll('-', '');
  return (await listTargets(workspace)).find(({ name }) => bare(name).startsWith(bare(start)))?.name;
}

async function gpuWithId(workspace: Workspace, deviceId: number, stated?: string): Promise<Gpu | undefined> {
  const id = `0x${deviceId.toString(16).padStart(4, '0')}`;
  const detected = await oclocAnswer(workspace, ['name', id], async () => (await nameOfDevice(workspace, id)) ?? '');
  const name = detected.replace(STEPPING, '');
  // For a device id, ocloc takes the chip's first revision, with workarounds that the chips on sale do not need.
  for (const device of [stated ?? '', name]) {
    const ipVersion = await ipVersionOf(workspace, device);
    if (ipVersion) return { name: name || device, device, ipVersion };
  }
  if (!name) return undefined;
  const ipVersion = stated ?? (await ipVersionOf(workspace, (await targetStarting(workspace, name)) ?? name));
  return { name, device: id, ipVersion };
}

/** By a name that ocloc takes, an IP version or a PCI device id. */
export async function findGpu(workspace: Workspace, name: string): Promise<Gpu> {
  const ipVersion = await ipVersionOf(workspace, name);
  if (ipVersion) return { name, device: name, ipVersion };
  const byId = DEVICE_ID.test(name) && (await gpuWithId(workspace, Number(name)));
  if (byId) return byId;
  const names = (await listTargets(workspace)).map((target) => target.name);
  const guess = await targetStarting(workspace, name);
  throw new ZescopeError('input', `The installed ocloc has no target "${name}".`, {
    fix: `${guess ? `Did you mean ${guess}? ` : ''}Its targets are ${names.join(', ')}.`,
  });
}

/** The newest that is no newer than the device. Data Center GPU Max has no images, so it stands in only for itself. */
async function nearestGpu(workspace: Workspace, stated?: string): Promise<Gpu> {
  const known: Required<Pick<Gpu, 'name' | 'device' | 'ipVersion'>>[] = [];
  for (const { name } of await listTargets(workspace)) {
    const ipVersion = await ipVersionOf(workspace, name);
    const suits = ipVersion && (!name.startsWith('pvc') || designOf(ipVersion) === designOf(stated ?? ''));
    if (suits) known.push({ name, device: name, ipVersion });
  }
  known.sort((a, b) => designOf(b.ipVersion) - designOf(a.ipVersion));
  const nearest = stated ? (entryFor(known, stated) ?? known.at(-1)) : known.at(0);
  if (!nearest) throw new ZescopeError('environment', 'ocloc gives the IP version of none of its targets.');
  return nearest;
}

type Identity = Pick<KernelDevice, 'deviceId' | 'ipVersion'>;

/** SPIR-V suits any GPU, so one that ocloc does not know is compiled for as its nearest relative. */
export async function gpuOf(workspace: Workspace, { deviceId = 0, ipVersion }: Identity): Promise<Gpu> {
  const known = await gpuWithId(workspace, deviceId, ipVersion);
  if (known) return known;
  const nearest = await nearestGpu(workspace, ipVersion);
  if (ipVersion && designOf(ipVersion) === designOf(nearest.ipVersion!)) return nearest;
  return {
    ...nearest,
    note:
      `The installed ocloc does not know this GPU (device id 0x${deviceId.toString(16)}), so the source was compiled ` +
      `as for ${nearest.name}, with that GPU’s extensions. An ocloc as new as the driver would use this one’s.`,
  };
}

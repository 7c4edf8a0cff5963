// What Linux says about Intel GPUs, apart from anything that Level Zero says.
import { accessSync, constants, existsSync, readFileSync, readdirSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../../shared/base/errors.ts';

export interface IntelGpu {
  address: string;
  deviceId: string;
  kernelDriver?: string;
  renderNode?: { file: string; exists: boolean; usable: boolean; group?: string };
}

function renderNodeOf(root: string, folder: string): IntelGpu['renderNode'] {
  const name = attempt(() => readdirSync(path.join(folder, 'drm')))?.find((node) => node.startsWith('renderD'));
  if (!name) return undefined;
  const node = path.join(root, 'dev/dri', name);
  const groupId = attempt(() => String(statSync(node).gid));
  const groups = attempt(() => readFileSync(path.join(root, 'etc/group'), 'utf8').split('\n')) ?? [];
  return {
    file: `/dev/dri/${name}`,
    exists: existsSync(node),
    usable: attempt(() => accessSync(node, constants.R_OK | constants.W_OK) ?? true) ?? false,
    group: groups.map((line) => line.split(':')).find(([, , id]) => id === groupId)?.[0],
  };
}

/** `root` is where /sys, /dev and /etc are. */
export function intelGpus(root = '/'): IntelGpu[] {
  const bus = path.join(root, 'sys/bus/pci/devices');
  return (attempt(() => readdirSync(bus)) ?? []).flatMap((address) => {
    const folder = path.join(bus, address);
    const field = (name: string): string => attempt(() => readFileSync(path.join(folder, name), 'utf8').trim()) ?? '';
    const isDisplayController = field('class').startsWith('0x03');
    if (field('vendor') !== '0x8086' || !isDisplayController) return [];
    const kernelDriver = attempt(() => path.basename(realpathSync(path.join(folder, 'driver'))));
    return { address, deviceId: field('device'), kernelDriver, renderNode: renderNodeOf(root, folder) };
  });
}

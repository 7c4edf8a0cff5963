import { chmodSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';

/** sysfs gives every attribute this size. The stand-in knows the word, and works out the value at each read. */
export const COMPUTED = 'computed'.padEnd(4095);

/** A folder that stands for `/`, with a made-up sys/ and dev/dri/ in it. */
export class Tree {
  constructor(readonly top: string) {}

  put(folder: string, attributes: Record<string, string | number | Uint8Array> = {}, mode = 0o444): void {
    mkdirSync(path.join(this.top, folder), { recursive: true });
    for (const [name, value] of Object.entries(attributes)) {
      const file = path.join(this.top, folder, name);
      writeFileSync(file, value instanceof Uint8Array ? value : `${value}\n`);
      chmodSync(file, mode);
    }
  }

  /** `text` is what the link holds, where the kernel's is not the shortest path. */
  link(target: string, at: string, text = path.relative(path.dirname(at), target)): void {
    this.put(path.dirname(at));
    symlinkSync(text, path.join(this.top, at));
  }
}

export interface PciGpu {
  /** Its folder under /sys/devices. */
  folder: string;
  driver: 'xe' | 'i915';
  deviceId: number;
}

/** A configuration space whose one capability is PCI Express. */
export function pciConfig(deviceId: number, link: { generation: number; lanes: number }): Uint8Array {
  const [STATUS, FIRST_CAPABILITY, EXPRESS] = [6, 0x34, 0x70];
  const config = Buffer.alloc(4096);
  config.writeUInt16LE(0x8086, 0);
  config.writeUInt16LE(deviceId, 2);
  config[STATUS] = 0x10;
  config[FIRST_CAPABILITY] = EXPRESS;
  config[EXPRESS] = 0x10;
  // What the link can do, and what it does.
  for (const register of [0x0c, 0x12]) config.writeUInt16LE(link.generation | (link.lanes << 4), EXPRESS + register);
  return config;
}

const MEMORY_WINDOW = '0x0000004000000000 0x00000043ffffffff 0x000000000014220c';
const NO_WINDOW = '0x0000000000000000 0x0000000000000000 0x0000000000000000';

/** What the PCI and DRM cores write for any GPU. */
export function putPciGpu(tree: Tree, { folder, driver, deviceId }: PciGpu): void {
  const address = path.basename(folder);
  const id = deviceId.toString(16);
  tree.put(folder, {
    vendor: '0x8086',
    device: `0x${id}`,
    class: '0x030000',
    revision: '0x00',
    subsystem_vendor: '0x8086',
    subsystem_device: '0x1100',
    numa_node: -1,
    uevent: `DRIVER=${driver}\nPCI_ID=8086:${id.toUpperCase()}\nPCI_SLOT_NAME=${address}`,
    resource: [MEMORY_WINDOW, ...Array(12).fill(NO_WINDOW)].join('\n'),
  });
  tree.put(`sys/module/${driver}`, { srcversion: 'STANDIN0123456789ABCDEF' });
  tree.link(folder, `sys/bus/pci/devices/${address}`);
  tree.link(folder, `sys/bus/pci/drivers/${driver}/${address}`);
  tree.link(`sys/bus/pci/drivers/${driver}`, `${folder}/driver`);
  tree.link('sys/bus/pci', `${folder}/subsystem`);
  for (const [node, role, minor] of [
    ['card0', 'card', 0],
    ['renderD128', 'render', 128],
  ]) {
    tree.put(`${folder}/drm/${node}`, { dev: `226:${minor}` });
    tree.link(folder, `${folder}/drm/${node}/device`, `../../../${address}`);
    tree.link(`${folder}/drm/${node}`, `sys/class/drm/${node}`);
    tree.put('dev/dri', { [node]: new Uint8Array() }, 0o666);
    tree.link(`dev/dri/${node}`, `dev/dri/by-path/pci-${address}-${role}`);
  }
  // The node is a plain file, whose device number is 0:0.
  tree.link(`${folder}/drm/renderD128`, 'sys/dev/char/0:0');
}

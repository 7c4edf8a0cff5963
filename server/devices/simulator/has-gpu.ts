import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

const INTEL = '0x8086';
/** NVIDIA's driver, and the GPU that Windows lends to WSL. */
const OTHER_NODES = ['dev/nvidiactl', 'dev/dxg'];

/**
 * Whether an Intel or NVIDIA GPU is present, even one that this user may not open. It goes by device nodes, since the
 * web process loads no driver and a container's /sys also lists GPUs that it was not given.
 */
export function hasGpu(root = '/'): boolean {
  if (OTHER_NODES.some((node) => existsSync(path.join(root, node)))) return true;
  const nodes = path.join(root, 'dev/dri');
  if (!existsSync(nodes)) return false;
  return readdirSync(nodes).some((node) => {
    const vendor = path.join(root, 'sys/class/drm', node, 'device/vendor');
    return existsSync(vendor) && readFileSync(vendor, 'utf8').trim() === INTEL;
  });
}

// A Tiger Lake under i915. An integrated GPU has no hwmon, no memory of its own and no link.
import { pciConfig, putPciGpu, type Tree } from './tree.ts';

const GPU = 'sys/devices/pci0000:00/0000:00:02.0';
const REASONS = ['pl1', 'pl2', 'pl4', 'thermal', 'prochot', 'ratl', 'vr_tdc', 'vr_thermalert'];

export const i915 = { gpu: GPU, card: `${GPU}/drm/card0`, gt: `${GPU}/drm/card0/gt/gt0` };

export function putI915(tree: Tree): void {
  putPciGpu(tree, { folder: GPU, driver: 'i915', deviceId: 0x9a49 });
  tree.put(GPU, { config: pciConfig(0x9a49, { generation: 0, lanes: 0 }) }, 0o644);
  tree.put(GPU, { max_link_speed: 'Unknown', current_link_speed: 'Unknown' });
  tree.put(GPU, { max_link_width: 255, current_link_width: 0 });
  tree.put('sys/devices/stand-in', { i915: '' });
  const fixed = { act: 1100, cur: 1300, RP0: 1300, RP1: 400, RPn: 100 };
  const settable = { min: 100, max: 1300, boost: 1300 };
  for (const [frequencies, mode] of [
    [fixed, 0o444],
    [settable, 0o644],
  ] as const) {
    for (const [name, mhz] of Object.entries(frequencies)) {
      // The kernel shows each value under both names.
      tree.put(i915.gt, { [`rps_${name}_freq_mhz`]: mhz }, mode);
      tree.link(`${i915.gt}/rps_${name}_freq_mhz`, `${i915.card}/gt_${name}_freq_mhz`);
    }
  }
  tree.put(i915.gt, { punit_req_freq_mhz: 1300, throttle_reason_status: 0 });
  tree.put(i915.gt, Object.fromEntries(REASONS.map((reason) => [`throttle_reason_${reason}`, 0])));
  tree.put('sys/devices/i915', { type: 4242 });
  tree.link('sys/devices/i915', 'sys/bus/event_source/devices/i915');
}

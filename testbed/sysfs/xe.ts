// An Arc B580 under xe. The names and modes are those of Linux 7.2.
import type { Planted } from '../planted.ts';
import { COMPUTED, pciConfig, putPciGpu, type Tree } from './tree.ts';

const PORT = 'sys/devices/pci0000:00/0000:00:01.0/0000:01:00.0';
const GPU = `${PORT}/0000:02:01.0/0000:03:00.0`;
const PMU = 'sys/devices/xe_0000_03_00.0';
const REASONS = ['pl1', 'pl2', 'pl4', 'thermal', 'prochot', 'ratl', 'vr_tdc', 'vr_thermalert'];

export const xe = {
  gpu: GPU,
  frequency: `${GPU}/tile0/gt0/freq0`,
  mediaFrequency: `${GPU}/tile0/gt1/freq0`,
  hwmon: `${GPU}/hwmon/hwmon2`,
};

/** The card holds a switch. Its outer port has the real link, and the GPU behind it always says 2.5 GT/s on one lane. */
function putLinks(tree: Tree): void {
  for (const [folder, speed, generation, lanes] of [
    [PORT, '16.0 GT/s PCIe', 4, 8],
    [GPU, '2.5 GT/s PCIe', 1, 1],
  ] as const) {
    tree.put(folder, { max_link_speed: speed, current_link_speed: speed });
    tree.put(folder, { max_link_width: lanes, current_link_width: lanes });
    tree.put(folder, { config: pciConfig(0xe20b, { generation, lanes }) }, 0o644);
  }
  tree.put(PORT, { vendor: '0x8086', device: '0xe2ff', class: '0x060400' });
}

export function putThrottle(tree: Tree, frequency: string, active: string[]): void {
  tree.put(`${frequency}/throttle`, {
    ...Object.fromEntries(REASONS.map((reason) => [`reason_${reason}`, Number(active.includes(reason))])),
    reasons: active.join(' ') || 'none',
    status: Number(active.length > 0),
  });
}

function putFrequencies(tree: Tree): void {
  tree.put(xe.frequency, { act_freq: 2400, cur_freq: 2850, rp0_freq: 2850, rpe_freq: 1200, rpn_freq: 400 });
  tree.put(xe.frequency, { min_freq: 1200, max_freq: 2850 }, 0o644);
  putThrottle(tree, xe.frequency, ['pl1']);
  tree.put(xe.mediaFrequency, { act_freq: 0, cur_freq: 1000, rp0_freq: 1500, rpe_freq: 900, rpn_freq: 300 });
  tree.put(xe.mediaFrequency, { min_freq: 900, max_freq: 1500 }, 0o644);
  putThrottle(tree, xe.mediaFrequency, []);
}

function putSensors(tree: Tree, values: Planted): void {
  tree.put(xe.hwmon, {
    name: 'xe',
    energy1_input: COMPUTED,
    energy1_label: 'card',
    energy2_input: COMPUTED,
    energy2_label: 'pkg',
    power1_label: 'card',
    temp2_input: values['gpu-celsius'] * 1000,
    temp2_label: 'pkg',
    temp2_max: 100_000,
    temp3_input: values['memory-celsius'] * 1000,
    temp3_label: 'vram',
    fan1_input: 1450,
    fan2_input: 1500,
  });
  tree.put(xe.hwmon, { power1_max: 190e6, power1_max_interval: 28_000 }, 0o664);
  tree.put(xe.hwmon, { power1_cap: 220e6, power1_cap_interval: 15 }, 0o664);
  tree.put(xe.hwmon, { power1_crit: 380e6 }, 0o644);
  tree.link(xe.hwmon, 'sys/class/hwmon/hwmon2');
  for (const [name, guid] of Object.entries({ telem1: '0x1e2f8201', telem2: '0x5e2f8211' })) {
    const region = `${GPU}/intel_vsec.telemetry.0/intel_pmt/${name}`;
    tree.put(region, { guid, offset: 0, size: 4096 });
    tree.put(region, { telem: COMPUTED }, 0o440);
    tree.link(region, `sys/class/intel_pmt/${name}`);
  }
}

export function putXe(tree: Tree, values: Planted): void {
  putPciGpu(tree, { folder: GPU, driver: 'xe', deviceId: 0xe20b });
  tree.put(`${GPU}/tile0`, { physical_vram_size_bytes: '0x300000000' });
  putLinks(tree);
  putFrequencies(tree);
  putSensors(tree, values);
  tree.put(PMU, { type: 4242 });
  tree.put(`${PMU}/events`, { 'engine-active-ticks': 'event=0x02', 'engine-total-ticks': 'event=0x03' });
  tree.put(`${PMU}/format`, {
    gt: 'config:60-63',
    function: 'config:44-59',
    engine_class: 'config:20-27',
    engine_instance: 'config:12-19',
    event: 'config:0-11',
  });
  tree.link(PMU, 'sys/bus/event_source/devices/xe_0000_03_00.0');
}

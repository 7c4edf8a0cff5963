// Names and labels follow OpenTelemetry's hardware conventions as XPU Manager 2 uses them, so its dashboards carry over.
// What it has no name for starts with `zescope_`.
import { sum } from '../../../shared/base/numbers.ts';
import type { Quantity } from '../../../shared/telemetry/quantities.ts';
import type { CardTelemetry, Sensor } from '../../../shared/telemetry/state.ts';
import { headline } from '../../../shared/telemetry/summary.ts';
import { flagNames, throttleCauses, throttleFlags } from '../../../shared/telemetry/throttle.ts';

export const metricHelp = {
  hw_gpu_info: 'The identity of a GPU.',
  hw_power_watts: 'Power drawn by a whole card. Each card has one such series.',
  hw_energy_joules_total: 'Energy used by a whole card.',
  hw_temperature_celsius: 'Temperature of the hottest sensor at a location.',
  hw_frequency_hertz: 'Actual clock frequency.',
  hw_gpu_utilization_ratio: 'Share of time that engines were busy.',
  hw_memory_usage_bytes: 'Device memory in use.',
  hw_memory_size_bytes: 'Device memory in all.',
  hw_errors_total: 'Hardware errors.',
  hw_fan_speed_rpm: 'Fan speed.',
  zescope_own_gpu_utilization_ratio:
    'Share of time that engines were busy for the server’s user, who cannot see others.',
  zescope_device_up: 'Whether the device answers.',
  zescope_requested_frequency_hertz: 'Clock frequency that the driver asked for.',
  zescope_throttled: 'Whether the clock is being held back for this reason.',
  zescope_temperature_limit_celsius: 'The highest temperature that a sensor is rated for.',
  zescope_power_limit_watts: 'Sustained power limit.',
  zescope_domain_power_watts: 'Power drawn by one domain. Domains overlap, so do not add them.',
  zescope_memory_bandwidth_bytes_per_second: 'Traffic to and from device memory.',
  zescope_pcie_bandwidth_bytes_per_second: 'Traffic over the PCIe link.',
  zescope_alerts_firing: 'Alerts of this rule that have not ended.',
} as const;

export type Labels = Record<string, string>;

export interface Sample {
  name: keyof typeof metricHelp;
  labels: Labels;
  value: number;
}

/** `Memory` is `memory`, `All engines` is `all` and `Compute engines` is `compute-all`. */
function slug(sensorName: string): string {
  const words = sensorName
    .toLowerCase()
    .replace('all engines', 'all')
    .replace(/ engines$/, ' all');
  return words.replaceAll(' ', '-');
}

interface Mapping {
  name: Sample['name'];
  /** The label that names the sensor. */
  sensorLabel?: string;
  labels?: Labels;
  scale?: number;
}

const location = 'hw_sensor_location';
const mappings: Partial<Record<Quantity, Mapping>> = {
  temperature: { name: 'hw_temperature_celsius', sensorLabel: location, labels: { statistic: 'max' } },
  maxTemperature: { name: 'zescope_temperature_limit_celsius', sensorLabel: location },
  actualFrequency: {
    name: 'hw_frequency_hertz',
    sensorLabel: 'hw_frequency_domain',
    labels: { aggregation: 'avg' },
    scale: 1e6,
  },
  requestedFrequency: { name: 'zescope_requested_frequency_hertz', sensorLabel: 'hw_frequency_domain', scale: 1e6 },
  power: { name: 'zescope_domain_power_watts', sensorLabel: location },
  sustainedLimit: { name: 'zescope_power_limit_watts', sensorLabel: location },
  utilization: { name: 'hw_gpu_utilization_ratio', sensorLabel: 'hw_gpu_task', scale: 0.01 },
  memoryUsed: { name: 'hw_memory_usage_bytes' },
  memorySize: { name: 'hw_memory_size_bytes' },
  readBandwidth: { name: 'zescope_memory_bandwidth_bytes_per_second', labels: { direction: 'read' } },
  writeBandwidth: { name: 'zescope_memory_bandwidth_bytes_per_second', labels: { direction: 'write' } },
  received: { name: 'zescope_pcie_bandwidth_bytes_per_second', labels: { direction: 'receive' } },
  sent: { name: 'zescope_pcie_bandwidth_bytes_per_second', labels: { direction: 'transmit' } },
  fanSpeed: { name: 'hw_fan_speed_rpm' },
  errors: { name: 'hw_errors_total', sensorLabel: 'error_type', labels: { hw_type: 'gpu' } },
};

function* sensorSamples({ name, tile, readings, limitation }: Sensor): Generator<Sample> {
  const sensor = { hw_name: name, ...(tile !== null && { com_intel_subdevice_id: String(tile) }) };
  for (const [quantity, { name: metric, sensorLabel, labels, scale = 1 }] of Object.entries(mappings)) {
    const value = readings[quantity as Quantity]?.value;
    if (value === undefined) continue;
    yield {
      // One user's share must not pass for the device's.
      name: quantity === 'utilization' && limitation ? 'zescope_own_gpu_utilization_ratio' : metric,
      labels: { ...sensor, ...labels, ...(sensorLabel && { [sensorLabel]: slug(name) }) },
      value: value * scale,
    };
  }
  const bits = readings.throttleReasons?.value;
  if (bits === undefined) return;
  for (const reason of throttleCauses(2 ** throttleFlags.length - 1)) {
    const labels = { ...sensor, hw_frequency_domain: slug(name), reason };
    yield { name: 'zescope_throttled', labels, value: Number(flagNames(bits).includes(reason)) };
  }
}

/** The card's own figure, or where it has none, the sum over its tiles if each of them has one. */
function wholeCard(card: CardTelemetry, quantity: 'power' | 'energy'): number | undefined {
  const own = headline(card, null, quantity).reading.value;
  const parts = card.tiles.map(({ tile }) => headline(card, tile, quantity).reading.value ?? NaN);
  return own ?? (parts.length > 0 && !parts.includes(NaN) ? sum(parts) : undefined);
}

/** A reading that is missing has no sample. */
export function cardSamples(card: CardTelemetry): Sample[] {
  const { identity } = card;
  const about = {
    hw_name: card.name,
    hw_model: identity.model.value,
    hw_vendor: identity.vendor.value,
    hw_driver_version: identity.driver.value,
  };
  const known = Object.entries(about).filter((entry): entry is [string, string] => entry[1] !== undefined);
  const samples: Sample[] = [
    { name: 'hw_gpu_info', labels: Object.fromEntries(known), value: 1 },
    { name: 'zescope_device_up', labels: {}, value: Number(card.status.state === 'ok') },
    ...card.sensors.flatMap((sensor) => [...sensorSamples(sensor)]),
  ];
  for (const [name, quantity] of [
    ['hw_power_watts', 'power'],
    ['hw_energy_joules_total', 'energy'],
  ] as const) {
    const value = wholeCard(card, quantity);
    if (value !== undefined) samples.push({ name, labels: { [location]: 'card' }, value });
  }
  const common = {
    hw_id: card.uuid,
    simulated: String(card.provenance === 'simulated'),
    ...(identity.pciAddress.value && { pci_bdf: identity.pciAddress.value }),
  };
  return samples.map((sample) => ({ ...sample, labels: { ...common, ...sample.labels } }));
}

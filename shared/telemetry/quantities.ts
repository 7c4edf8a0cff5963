// What sensors measure. Group and series names are built from these labels and are stored in recordings: never rename.

/** Each kind of sensor, with the group that its series are in. */
export const sensorGroups = {
  frequency: 'Frequency',
  power: 'Power',
  temperature: 'Temperature',
  engine: 'Engines',
  memory: 'Memory',
  pcie: 'PCIe',
  fan: 'Fans',
  errors: 'Errors',
} as const;
export type SensorKind = keyof typeof sensorGroups;
export const sensorKinds = Object.keys(sensorGroups) as SensorKind[];

export interface QuantityInfo {
  label: string;
  unit: string;
  /** What its series holds: the reading, its growth since the row before, or flags. Without this it has no series. */
  series?: 'gauge' | 'increase' | 'flags';
}

const table = {
  actualFrequency: { label: 'actual frequency', unit: 'MHz', series: 'gauge' },
  requestedFrequency: { label: 'requested frequency', unit: 'MHz', series: 'gauge' },
  throttleReasons: { label: 'throttle reasons', unit: '', series: 'flags' },
  efficientFrequency: { label: 'efficient frequency', unit: 'MHz' },
  tdpFrequency: { label: 'TDP frequency', unit: 'MHz' },
  voltage: { label: 'voltage', unit: 'V', series: 'gauge' },
  rangeMin: { label: 'range minimum', unit: 'MHz' },
  rangeMax: { label: 'range maximum', unit: 'MHz' },
  hardwareMin: { label: 'hardware minimum', unit: 'MHz' },
  hardwareMax: { label: 'hardware maximum', unit: 'MHz' },

  power: { label: 'power', unit: 'W', series: 'gauge' },
  energy: { label: 'energy', unit: 'J', series: 'increase' },
  sustainedLimit: { label: 'sustained limit', unit: 'W' },
  burstLimit: { label: 'burst limit', unit: 'W' },
  peakLimit: { label: 'peak limit', unit: 'W' },
  peakCurrentLimit: { label: 'peak current limit', unit: 'A' },
  defaultLimit: { label: 'default limit', unit: 'W' },
  minLimit: { label: 'lowest limit', unit: 'W' },
  maxLimit: { label: 'highest limit', unit: 'W' },

  temperature: { label: 'temperature', unit: '°C', series: 'gauge' },
  maxTemperature: { label: 'maximum temperature', unit: '°C' },

  utilization: { label: 'utilization', unit: '%', series: 'gauge' },

  memoryUsed: { label: 'used', unit: 'bytes', series: 'gauge' },
  memoryFree: { label: 'free', unit: 'bytes' },
  memorySize: { label: 'size', unit: 'bytes' },
  readBandwidth: { label: 'read bandwidth', unit: 'bytes/s', series: 'gauge' },
  writeBandwidth: { label: 'write bandwidth', unit: 'bytes/s', series: 'gauge' },
  maxBandwidth: { label: 'maximum bandwidth', unit: 'bytes/s' },

  received: { label: 'received', unit: 'bytes/s', series: 'gauge' },
  sent: { label: 'sent', unit: 'bytes/s', series: 'gauge' },
  replays: { label: 'replays', unit: '', series: 'increase' },
  linkGeneration: { label: 'link generation', unit: '' },
  linkWidth: { label: 'link width', unit: '' },

  fanSpeed: { label: 'speed', unit: 'rpm', series: 'gauge' },
  fanLevel: { label: 'level', unit: '%', series: 'gauge' },
  maxFanSpeed: { label: 'maximum speed', unit: 'rpm' },

  /** The sum of the categories that follow. */
  errors: { label: 'errors', unit: '', series: 'increase' },
  resets: { label: 'resets', unit: '' },
  programmingErrors: { label: 'programming errors', unit: '' },
  driverErrors: { label: 'driver errors', unit: '' },
  computeErrors: { label: 'compute errors', unit: '' },
  nonComputeErrors: { label: 'non-compute errors', unit: '' },
  cacheErrors: { label: 'cache errors', unit: '' },
  displayErrors: { label: 'display errors', unit: '' },
} satisfies Record<string, QuantityInfo>;

export type Quantity = keyof typeof table;
export const quantities: Record<Quantity, QuantityInfo> = table;

/** Such as "GPU temperature", "GPU actual frequency", "Card power" or "Compute engines utilization". */
export function seriesName(sensorName: string, quantity: Quantity): string {
  return `${sensorName} ${quantities[quantity].label}`;
}

export function isQuantity(name: string): name is Quantity {
  return Object.hasOwn(quantities, name);
}

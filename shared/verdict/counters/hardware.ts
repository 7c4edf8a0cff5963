// What Intel's GPUs can do at most. A figure that has no source is left out.
import { least } from 'd3-array';
import { listed } from '../../base/words.ts';

export type Family = 'xe-lp' | 'xe-hpg' | 'xe-hpc' | 'xe2';

/** What is known of the device besides its counters. An imported file says none of it. */
export interface DeviceHints {
  name?: string;
  /** The PCI device id. */
  deviceId?: number;
  /** The design, such as 20.1.4. */
  ipVersion?: string;
  xves?: number;
  /** How many of the card's stacks the counters cover. */
  stacks?: number;
}

export interface Design {
  /** For each XVE and clock, with a multiply-add as two. */
  flopsPerClock: { fp16: number; fp32: number; fp64?: number; xmx?: number };
  /** How long one counted slot of the matrix pipe lasts. */
  clocksPerXmxSlot: number;
  threadsPerXve: number;
  xvesPerCore: number;
}

/** Xe-HPG includes Meteor Lake, and Xe2 includes Xe3. Sources disagree on the matrix rate of Xe-HPG. */
export const designs: Record<Family, Design> = {
  'xe-lp': { flopsPerClock: { fp16: 32, fp32: 16 }, clocksPerXmxSlot: 1, threadsPerXve: 7, xvesPerCore: 16 },
  'xe-hpg': { flopsPerClock: { fp16: 32, fp32: 16 }, clocksPerXmxSlot: 1, threadsPerXve: 8, xvesPerCore: 16 },
  'xe-hpc': {
    flopsPerClock: { fp16: 64, fp32: 32, fp64: 32, xmx: 512 },
    clocksPerXmxSlot: 1,
    threadsPerXve: 8,
    xvesPerCore: 8,
  },
  xe2: {
    flopsPerClock: { fp16: 64, fp32: 32, fp64: 2, xmx: 256 },
    clocksPerXmxSlot: 2,
    threadsPerXve: 8,
    xvesPerCore: 8,
  },
};

interface Product {
  title: string;
  name: RegExp;
  ids: number[];
  family: Family;
  /** These two are for one stack. */
  xves: number[];
  gigabytesPerSecond: number;
  /** The name and the id also cover a model with slower memory. */
  isAmbiguous?: boolean;
}

const products: Product[] = [
  {
    title: 'an Arc A770 with 16 GB',
    name: /\bA770\b/,
    ids: [0x56a0],
    family: 'xe-hpg',
    xves: [512],
    gigabytesPerSecond: 560,
    isAmbiguous: true,
  },
  { title: 'an Arc A750', name: /\bA750\b/, ids: [0x56a1], family: 'xe-hpg', xves: [448], gigabytesPerSecond: 512 },
  { title: 'a Flex 170', name: /\bFlex 170\b/, ids: [0x56c0], family: 'xe-hpg', xves: [512], gigabytesPerSecond: 576 },
  {
    title: 'a Max 1100',
    name: /\bMax 1100\b/,
    ids: [0x0bda, 0x0bd9, 0x0bdb],
    family: 'xe-hpc',
    xves: [448],
    gigabytesPerSecond: 1229,
  },
  {
    title: 'a Max 1550',
    name: /\bMax 1550\b/,
    ids: [0x0bd5, 0x0bd6],
    family: 'xe-hpc',
    xves: [512, 448],
    gigabytesPerSecond: 1638,
  },
  {
    title: 'an Arc B580',
    name: /\bB580\b/,
    ids: [0xe20b, 0xe209],
    family: 'xe2',
    xves: [160],
    gigabytesPerSecond: 456,
  },
  { title: 'an Arc B570', name: /\bB570\b/, ids: [0xe20c], family: 'xe2', xves: [144], gigabytesPerSecond: 380 },
  { title: 'an Arc Pro B60', name: /\bB60\b/, ids: [0xe211], family: 'xe2', xves: [160], gigabytesPerSecond: 456 },
  { title: 'an Arc Pro B70', name: /\bB70\b/, ids: [0xe223], family: 'xe2', xves: [256], gigabytesPerSecond: 608 },
  { title: 'an Arc 140V', name: /\b140V\b/, ids: [0x64a0], family: 'xe2', xves: [64], gigabytesPerSecond: 136.5 },
];

/** A driver that lacks a product's name gives its id, as in `Intel(R) Graphics [0xe20b]`. */
function productOf({ name = '', deviceId = Number(/\[(0x\w+)\]/.exec(name)?.[1]) }: DeviceHints): Product | undefined {
  return products.find((product) => product.ids.includes(deviceId) || product.name.test(name));
}

function familyOfVersion(ipVersion = ''): Family | undefined {
  const [major, minor] = ipVersion.split('.').map(Number);
  if (major >= 20) return 'xe2';
  if (major !== 12) return undefined;
  return minor < 50 ? 'xe-lp' : minor === 60 || minor === 61 ? 'xe-hpc' : 'xe-hpg';
}

/** Undefined unless these plain names are those of an Intel GPU's counters. */
export function familyOf(names: string[], hints: DeviceHints = {}): Family | undefined {
  const has = (pattern: RegExp): boolean => names.some((name) => pattern.test(name));
  if (!has(/^(xve(active|stall|inst)|gpumemorybyte|gti(read|write)throughput)/)) return undefined;
  const stated = productOf(hints)?.family ?? familyOfVersion(hints.ipVersion);
  if (stated) return stated;
  if (has(/^gpusliceclockscount$/)) return 'xe-hpc';
  if (has(/^(xveinstexecutedalu2|xvestallsbid$|xveinstissuedall|l3hit$|xvemultiplepipeactive)/)) return 'xe2';
  return has(/^(xveinstexecuted|xmxactive|gpumemorybyte)/) ? 'xe-hpg' : 'xe-lp';
}

/** A ceiling that is known, or one that would hold if the device is among `products`. */
export interface Ceiling {
  perSecond: number;
  products?: string;
}

export function memoryCeiling(
  family: Family,
  xves: number | undefined,
  hints: DeviceHints,
  stacks: number,
): Ceiling | undefined {
  const named = productOf(hints);
  if (named)
    return { perSecond: named.gigabytesPerSecond * 1e9 * stacks, ...(named.isAmbiguous && { products: named.title }) };
  // The number of XVEs does not tell the product.
  const fitting = products.filter((product) => product.family === family && product.xves.includes(xves ?? 0));
  const rate = least(fitting, ({ gigabytesPerSecond }) => gigabytesPerSecond)?.gigabytesPerSecond;
  if (rate === undefined) return undefined;
  const titles = fitting.filter(({ gigabytesPerSecond }) => gigabytesPerSecond === rate).map(({ title }) => title);
  return { perSecond: rate * 1e9, products: listed(titles, 'or') };
}

/** The roof that unitrace's roofline gives one stack of Ponte Vecchio. */
const PVC_L3_BYTES_PER_SECOND = 2043e9;

/** `coreClocks` is the clocks of all Xe-cores in a second. Xe-LP's figures are the maxima in Intel's equations. */
export function cacheCeilings(
  family: Family,
  coreClocks: number | undefined,
  stacks: number,
): Partial<Record<'slm' | 'l1' | 'l3', Ceiling>> {
  if (family === 'xe-hpc') return { l3: { perSecond: PVC_L3_BYTES_PER_SECOND * stacks } };
  if (!coreClocks) return {};
  if (family === 'xe-lp') return { slm: { perSecond: 128 * coreClocks }, l3: { perSecond: 64 * coreClocks } };
  return family === 'xe2' ? { slm: { perSecond: 80 * coreClocks, products: 'Xe2 by published measurements' } } : {};
}

// Intel numbers each GPU design `architecture.release.revision`: 12.55.8 is an Arc A770, and 20.1.4 an Arc B580.

/** Drivers pack it into 10, 8 and, after 8 unused, 6 bits. Those of 2022 give nothing, or another packing. */
export function unpackIpVersion(packed = 0): string | undefined {
  const architecture = packed >>> 22;
  return architecture > 0 ? [architecture, (packed >>> 14) & 0xff, packed & 0x3f].join('.') : undefined;
}

/** Orders designs by age. Revisions of one design are equal. */
export function designOf(ipVersion: string): number {
  const [architecture, release] = ipVersion.split('.').map(Number);
  return architecture * 256 + release;
}

/** Of entries that are listed newest first, the one for this design or the latest before it. */
export function entryFor<Entry extends { ipVersion: string }>(entries: Entry[], ipVersion: string): Entry | undefined {
  return entries.find((entry) => designOf(entry.ipVersion) <= designOf(ipVersion));
}

/** From Xe2 on there are none, and their id compiles to a register that nothing writes. Xe2's drivers all give a version. */
export const hasDualSubslices = ({ ipVersion }: { ipVersion?: string }): boolean =>
  ipVersion === undefined || designOf(ipVersion) < designOf('20.0');

/** Whether its EUs have 16 lanes and registers of 64 bytes, as on Data Center GPU Max and from Xe2 on, and not 8 and 32. */
export function hasWideEus(ipVersion = '0.0'): boolean {
  const design = designOf(ipVersion);
  return design >= designOf('20.0') || (design >= designOf('12.60') && design < designOf('12.70'));
}

import type { Capability, Device } from '../../shared/model/device.ts';
import type { Missing } from '../../shared/model/reading.ts';
import type { ListedDevice } from './driver.ts';

const CAPABILITIES: Capability[] = ['counters', 'telemetry', 'kernels'];

/**
 * Groups what several drivers saw by card, each group in the order given. Intel's drivers may know a card by
 * different UUIDs, so its PCI address joins them. NVIDIA's partitions share an address, and are told apart by UUID.
 */
export function groupByCard(listings: ListedDevice[]): ListedDevice[][] {
  const cards: ListedDevice[][] = [];
  for (const listing of listings) {
    const { uuid, pciAddress, simulated } = listing;
    const atAddress = (seen: ListedDevice): boolean =>
      seen.kind === 'level-zero' && seen.pciAddress === pciAddress && seen.simulated === simulated;
    const card =
      cards.find((seen) => seen.some((other) => other.uuid === uuid && other.simulated === simulated)) ??
      cards.find((seen) => pciAddress !== undefined && seen.some(atAddress));
    if (card) card.push(listing);
    else cards.push([listing]);
  }
  return cards;
}

/** The ids besides its first under which a card was seen, or is found in stored data. */
export function aliasesOf(seen: ListedDevice[]): string[] {
  const ids = seen.flatMap(({ uuid, aliases = [] }) => [uuid, ...aliases]);
  return [...new Set(ids)].slice(1);
}

/** The first listing of a card names it. */
export function mergeListings(
  seen: ListedDevice[],
  notOffered: (needed: Capability) => Missing,
): Omit<Device, 'index'> {
  const { offers, ...identity } = seen[0];
  const unavailable: Device['unavailable'] = {};
  for (const capability of CAPABILITIES) {
    const answers = seen.map((listing) => listing.offers[capability]);
    if (answers.every((answer) => answer !== true))
      unavailable[capability] = answers.find(Boolean) ?? notOffered(capability);
  }
  const aliases = aliasesOf(seen);
  const pciAddress = seen.find((listing) => listing.pciAddress)?.pciAddress;
  return { ...identity, ...(aliases.length > 0 && { aliases }), ...(pciAddress && { pciAddress }), unavailable };
}

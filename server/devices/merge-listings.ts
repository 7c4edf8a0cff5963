import type { ListedDevice } from './provider.ts';

/**
 * Groups what several libraries saw by card, each group in the order given. Intel's libraries may know a card by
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

import type { ListedDevice } from '../devices/driver.ts';
import { isSimulated } from '../devices/simulator/label.ts';
import type { RawCard } from './raw.ts';
import { readingOf } from './reasons.ts';

export function listingOf(card: RawCard, kind: ListedDevice['kind'], offers: ListedDevice['offers']): ListedDevice {
  return {
    uuid: card.uuid,
    pciAddress: readingOf(card.identity.pciAddress).value,
    name: card.name,
    kind,
    vendor: readingOf(card.identity.vendor).value ?? 'unknown',
    driver: readingOf(card.identity.driver).value ?? 'unknown',
    simulated: isSimulated(card.name),
    tiles: Math.max(1, card.tileUuids.length),
    offers,
  };
}

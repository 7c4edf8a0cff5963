import type { Device } from '../../shared/model/device.ts';
import type { DeviceProvider, Sighting } from '../devices/provider.ts';
import { isSimulated } from '../simulator/label.ts';
import { whyAbsent } from './card-state.ts';
import type { Opened } from './library.ts';
import type { RawCard } from './raw.ts';
import { readingOf } from './reasons.ts';
import { telemetry } from './telemetry.ts';

function sightings({ cards }: Opened, kind: Device['kind'], offers: (card: RawCard) => Sighting['offers']): Sighting[] {
  return cards.map((card) => ({
    uuid: card.uuid,
    name: card.name,
    kind,
    vendor: readingOf(card.identity.vendor).value ?? 'unknown',
    driver: readingOf(card.identity.driver).value ?? 'unknown',
    simulated: isSimulated(card.name),
    tiles: Math.max(1, card.tileUuids.length),
    offers: offers(card),
  }));
}

function nvidiaOffers(card: RawCard): Sighting['offers'] {
  if (!card.unlisted.gpm) return { telemetry: true, counters: true };
  const missing = whyAbsent(card, 'gpm');
  return { telemetry: true, counters: { ...missing, message: `NVML's GPM needs Hopper or later. ${missing.message}` } };
}

export const telemetryProviders: DeviceProvider[] = [
  {
    name: 'Sysman',
    discover: async (app) =>
      sightings(await app.get(telemetry).sysman.discover(), 'level-zero', () => ({ telemetry: true })),
  },
  {
    name: 'NVML',
    discover: async (app) => sightings(await app.get(telemetry).nvml.discover(), 'nvidia', nvidiaOffers),
  },
];

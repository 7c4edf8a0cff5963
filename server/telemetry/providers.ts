import type { Device } from '../../shared/model/device.ts';
import type { DeviceProvider, Sighting } from '../devices/provider.ts';
import { isSimulated } from '../simulator/label.ts';
import { whyAbsent } from './card-state.ts';
import type { Opened } from './library.ts';
import type { RawCard } from './raw.ts';
import { explainMissing, readingOf } from './reasons.ts';
import { telemetry } from './telemetry.ts';

function sightingOf(card: RawCard, kind: Device['kind'], offers: Sighting['offers']): Sighting {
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

function intelSightings({ cards, wedged = [] }: Opened): Sighting[] {
  const why = explainMissing('wedged');
  return [
    ...cards.map((card) => sightingOf(card, 'level-zero', { telemetry: true })),
    ...wedged.map((card) => sightingOf(card, 'level-zero', { telemetry: true, counters: why, kernels: why })),
  ];
}

function nvidiaOffers(card: RawCard): Sighting['offers'] {
  if (!card.unlisted.gpm) return { telemetry: true, counters: true };
  const missing = whyAbsent(card, 'gpm');
  return { telemetry: true, counters: { ...missing, message: `NVML's GPM needs Hopper or later. ${missing.message}` } };
}

export const telemetryProviders: DeviceProvider[] = [
  {
    name: 'Sysman',
    discover: async (app) => intelSightings(await app.get(telemetry).sysman.discover()),
  },
  {
    name: 'NVML',
    discover: async (app) =>
      (await app.get(telemetry).nvml.discover()).cards.map((card) => sightingOf(card, 'nvidia', nvidiaOffers(card))),
  },
];

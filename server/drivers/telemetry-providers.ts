import type { Device } from '../../shared/model/device.ts';
import type { DeviceProvider, ListedDevice } from '../devices/provider.ts';
import { isSimulated } from '../devices/simulator/label.ts';
import { whyAbsent } from '../telemetry/card-state.ts';
import type { Opened } from '../telemetry/library.ts';
import type { RawCard } from '../telemetry/raw.ts';
import { explainMissing, readingOf } from '../telemetry/reasons.ts';
import { telemetry } from '../telemetry/telemetry.ts';

function listingOf(card: RawCard, kind: Device['kind'], offers: ListedDevice['offers']): ListedDevice {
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

function intelListings({ cards, wedged = [] }: Opened): ListedDevice[] {
  const why = explainMissing('wedged');
  return [
    ...cards.map((card) => listingOf(card, 'level-zero', { telemetry: true })),
    ...wedged.map((card) => listingOf(card, 'level-zero', { telemetry: true, counters: why, kernels: why })),
  ];
}

function nvidiaOffers(card: RawCard): ListedDevice['offers'] {
  if (!card.unlisted.gpm) return { telemetry: true, counters: true };
  const missing = whyAbsent(card, 'gpm');
  return { telemetry: true, counters: { ...missing, message: `NVML's GPM needs Hopper or later. ${missing.message}` } };
}

export const telemetryProviders: DeviceProvider[] = [
  {
    name: 'Sysman',
    discover: async (app) => intelListings(await app.get(telemetry).sysman.discover()),
  },
  {
    name: 'NVML',
    discover: async (app) =>
      (await app.get(telemetry).nvml.discover()).cards.map((card) => listingOf(card, 'nvidia', nvidiaOffers(card))),
  },
];

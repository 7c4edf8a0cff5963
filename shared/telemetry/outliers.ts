import type { DeviceLocation } from '../model/series.ts';
import { median } from '../base/numbers.ts';
import type { CardTelemetry } from './state.ts';
import { headline, type Headline } from './summary.ts';

/** A tile or an undivided card that stands out from others of its model. */
export interface Outlier extends DeviceLocation {
  quantity: 'actualFrequency' | 'temperature';
  message: string;
}

const SLOWER_FRACTION = 0.1;
const HOTTER_DEGREES = 10;
/** Below this a low clock only means that there is little to do. */
const BUSY_PERCENT = 80;

interface Peer {
  card: CardTelemetry;
  tile: number | null;
}

interface Comparison {
  location: Omit<Outlier, 'message'>;
  value: number;
  usual: number;
}

const valueOf = ({ card, tile }: Peer, quantity: Headline): number | undefined =>
  headline(card, tile, quantity).reading.value;

/** One whose engines cannot be read is taken to be busy. */
const isBusy = (peer: Peer): boolean => (valueOf(peer, 'utilization') ?? 100) >= BUSY_PERCENT;

/** Each peer's value beside the median of the others, if at least `least` have one. */
function compared(peers: Peer[], quantity: Outlier['quantity'], least: number): Comparison[] {
  const known = peers.flatMap((peer) => {
    const value = valueOf(peer, quantity);
    return value === undefined ? [] : [{ location: { device: peer.card.uuid, tile: peer.tile, quantity }, value }];
  });
  if (known.length < least) return [];
  return known.map((one) => ({
    ...one,
    usual: median(known.filter((other) => other !== one).map(({ value }) => value)),
  }));
}

function slow(peers: Peer[]): Outlier[] {
  const busy = peers.filter((peer) => isBusy(peer) && valueOf(peer, 'actualFrequency'));
  return compared(busy, 'actualFrequency', 2)
    .filter(({ value, usual }) => value <= (1 - SLOWER_FRACTION) * usual)
    .map(({ location, value, usual }) => ({
      ...location,
      message: `${Math.round(100 * (1 - value / usual))}% slower than its busy peers`,
    }));
}

function hot(peers: Peer[]): Outlier[] {
  // One that is working is bound to be hotter than those that are not, so like is compared with like.
  return [true, false].flatMap((busy) =>
    compared(
      peers.filter((peer) => isBusy(peer) === busy),
      'temperature',
      3,
    )
      .filter(({ value, usual }) => value >= usual + HOTTER_DEGREES)
      .map(({ location, value, usual }) => ({
        ...location,
        message: `${Math.round(value - usual)} °C hotter than its peers`,
      })),
  );
}

export function findOutliers(cards: CardTelemetry[]): Outlier[] {
  return [...new Set(cards.map(({ name }) => name))].flatMap((model) => {
    const peers = cards
      .filter(({ name }) => name === model)
      .flatMap((card): Peer[] =>
        card.tiles.length > 0 ? card.tiles.map(({ tile }) => ({ card, tile })) : [{ card, tile: null }],
      );
    return [...slow(peers), ...hot(peers)];
  });
}

import type { Place } from '../model/series.ts';
import { median } from '../threads/order.ts';
import type { CardTelemetry } from './state.ts';
import { headline, type Headline } from './summary.ts';

/** A tile or an undivided card that stands out from others of its model. */
export interface Outlier extends Place {
  quantity: 'actualFrequency' | 'temperature';
  message: string;
}

const SLOWER_FRACTION = 0.1;
const HOTTER_DEGREES = 10;
/** Below this a low clock only means that there is little to do. */
const BUSY_PERCENT = 50;

interface Peer {
  card: CardTelemetry;
  tile: number | null;
}

type Extreme = Place & { value: number; usual: number };

const valueOf = ({ card, tile }: Peer, quantity: Headline): number | undefined =>
  headline(card, tile, quantity).reading.value;

/** The peer with the lowest or highest value, and the median of the rest. */
function extreme(peers: Peer[], quantity: Headline, end: 'lowest' | 'highest', least: number): Extreme | undefined {
  const known = peers.flatMap((peer) => {
    const value = valueOf(peer, quantity);
    return value === undefined ? [] : [{ device: peer.card.uuid, tile: peer.tile, value }];
  });
  if (known.length < least) return undefined;
  const [first, ...rest] = known.sort((a, b) => (end === 'lowest' ? a.value - b.value : b.value - a.value));
  return { ...first, usual: median(rest.map(({ value }) => value)) };
}

function slowest(peers: Peer[]): Outlier[] {
  const busy = peers.filter(
    (peer) => (valueOf(peer, 'utilization') ?? 100) >= BUSY_PERCENT && valueOf(peer, 'actualFrequency'),
  );
  const found = extreme(busy, 'actualFrequency', 'lowest', 2);
  if (!found || found.value > (1 - SLOWER_FRACTION) * found.usual) return [];
  const message = `${Math.round(100 * (1 - found.value / found.usual))}% slower than its busy peers`;
  return [{ device: found.device, tile: found.tile, quantity: 'actualFrequency', message }];
}

function hottest(peers: Peer[]): Outlier[] {
  // Of two, the hotter is usually just the one that is working.
  const found = extreme(peers, 'temperature', 'highest', 3);
  if (!found || found.value < found.usual + HOTTER_DEGREES) return [];
  const message = `${Math.round(found.value - found.usual)} °C hotter than its peers`;
  return [{ device: found.device, tile: found.tile, quantity: 'temperature', message }];
}

/** For each model, at most the slowest and the hottest. */
export function findOutliers(cards: CardTelemetry[]): Outlier[] {
  return [...new Set(cards.map(({ name }) => name))].flatMap((model) => {
    const peers = cards
      .filter(({ name }) => name === model)
      .flatMap((card): Peer[] =>
        card.tiles.length > 0 ? card.tiles.map(({ tile }) => ({ card, tile })) : [{ card, tile: null }],
      );
    return [...slowest(peers), ...hottest(peers)];
  });
}

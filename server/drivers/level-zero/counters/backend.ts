import { ZescopeError } from '../../../../shared/base/errors.ts';
import { metricsOf } from '../../../../shared/counters/catalogue.ts';
import type { Device } from '../../../../shared/model/device.ts';
import { packedBytes, unpackRows, type Rows } from '../../../../shared/model/packed-rows.ts';
import { tableId } from '../../../../shared/model/series.ts';
import type { Sink } from '../../../../shared/model/sink.ts';
import type { App, Service } from '../../../app/app.ts';
import { feed } from '../../../live/feed.ts';
import type { CounterBackend, Listing, RunningStream, StreamRequest } from '../../../counters/backend.ts';
import { stalls, type Stalls } from '../../../counters/stalls.ts';
import { MailReader, requireMailboxes } from '../../../system/process/mailbox.ts';
import type { Delivery, Opened } from './addon.ts';
import { levelZeroCards, type LevelZeroCards } from './cards.ts';
import { Layout } from './layout.ts';
import { TileStream } from './tile-stream.ts';

class LevelZeroCounters implements CounterBackend {
  readonly #driver: LevelZeroCards;
  readonly #sink: Sink;
  readonly #stalls: Stalls;
  readonly #streams = new Set<TileStream>();
  readonly #mail = new MailReader();
  readonly #log: App['log'];

  constructor(app: App) {
    this.#driver = app.get(levelZeroCards);
    this.#sink = app.get(feed).sink;
    this.#stalls = app.get(stalls);
    this.#log = app.log;
    this.#driver.host
      .on('event', (event, mailbox) =>
        'grant' in event ? this.#opened(event) : this.#collect(event.deliveries, mailbox!),
      )
      .on('down', ({ message }) => this.#streams.forEach((stream) => stream.break('restart', message)))
      .on('restarted', () => this.#streams.forEach((stream) => stream.restore()));
  }

  async visibleTiles(device: Device): Promise<number[]> {
    return (await this.#driver.cards()).find(({ uuid }) => uuid === device.uuid)?.visibleTiles ?? [];
  }

  async catalogue(device: Device, tile: number | null): Promise<Listing> {
    const visible = await this.visibleTiles(device);
    if (tile !== null && !visible.includes(tile)) {
      throw new ZescopeError('input', `ZE_AFFINITY_MASK hides tile ${tile} of ${device.name}.`);
    }
    return this.#driver.listing(device.uuid, tile ?? visible[0]);
  }

  async start(request: StreamRequest): Promise<RunningStream> {
    const { device, tile } = request;
    const listing = await this.catalogue(device, tile);
    const group = listing.groups.find(({ name, sampling }) => name === request.group && sampling === 'time');
    if (!group) throw new ZescopeError('input', `Tile ${tile} of ${device.name} has no group ${request.group}.`);

    requireMailboxes();
    const stream = new TileStream(request, new Layout(metricsOf(listing, group)), this.#driver, this.#sink);
    this.#streams.add(stream);
    const grant = await stream.open().catch((error: unknown) => {
      this.#streams.delete(stream);
      throw error;
    });
    return {
      periodNs: grant.periodNs,
      // The first reports may show that the driver promised too much.
      get alignment() {
        return stream.alignment ?? grant.alignment;
      },
      flush: () => stream.flush(),
      stop: () => stream.stop().finally(() => this.#streams.delete(stream)),
    };
  }

  #running(device: string, group: string): TileStream[] {
    return [...this.#streams].filter(({ request }) => request.device.uuid === device && request.group === group);
  }

  /** For a card's total, any of its tiles' streams. */
  #streamOf({ device, tile, group }: Opened | Delivery<Rows>): TileStream | undefined {
    return this.#running(device, group).find(({ request }) => tile === null || (request.tile ?? 0) === tile);
  }

  #opened(event: Opened): void {
    const [stream, running] = [this.#streamOf(event), this.#running(event.device, event.group)];
    if (!stream) return;
    stream.opened(event.grant);
    if (running.length > 1 && running.length === stream.request.device.tiles) {
      this.#sink.declare({ ...stream.table, tile: null, columns: stream.layout.cardColumns });
    }
  }

  #collect(deliveries: Delivery[], mailbox: number): void {
    this.#mail.collect(mailbox, (next) => {
      for (const { rows: packed, ...delivery } of deliveries) {
        const rows = packed && unpackRows(packed, next(packedBytes(packed)), 0);
        try {
          this.#deliver({ ...delivery, rows });
        } catch (err) {
          // A fault with one stream must not cost the others their rows.
          this.#log.error({ err }, 'Handling a stream’s rows failed');
        }
      }
    });
  }

  #deliver(delivery: Delivery<Rows>): void {
    const stream = this.#streamOf(delivery);
    if (!stream) return;
    const { tile, rows, byAddress } = delivery;
    const { layout } = stream;
    if (tile === null) {
      if (rows) this.#sink.append({ ...rows, table: tableId(delivery), columns: layout.select(rows.columns) });
      return;
    }
    if (byAddress) {
      const samples = { addresses: byAddress[layout.addressColumn], counts: layout.select(byAddress) };
      this.#stalls.add(stream.table, samples, delivery.samplesLost);
    }
    stream.receive(delivery);
  }
}

export const levelZeroCounters: Service<CounterBackend> = (app) => new LevelZeroCounters(app);

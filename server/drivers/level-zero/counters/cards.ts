import { messageOf } from '../../../../shared/base/errors.ts';
import type { Missing } from '../../../../shared/model/reading.ts';
import type { App, Service } from '../../../app/app.ts';
import { DeviceHost } from '../../../devices/host.ts';
import { initializationError, lacksLoader } from '../start-failure.ts';
import { driverEnvironment } from '../../../devices/simulator/environment.ts';
import type { Listing } from '../../../counters/backend.ts';
import type { Card, HostEvent } from './addon.ts';
import { METRIC_LIBRARIES, catalogueProblem } from './causes.ts';
import type { CountersHostMethods } from './counters-host.entry.ts';
import { listingOf } from './listing.ts';

/** Sending full buffers to a busy server takes long. A host that is stuck misses its heartbeat well before this. */
export const DRAIN_DEADLINE_MS = 300_000;

export interface FoundCard extends Card {
  counters: true | Missing;
}

/** Level Zero's cards and their catalogues, as the counters' device host sees them. */
export class LevelZeroCards {
  readonly host: DeviceHost<CountersHostMethods, HostEvent>;
  readonly #listings = new Map<string, Listing>();
  readonly #flushes = new Map<string, Promise<void>>();
  #cards?: Promise<FoundCard[]>;
  #withMetrics = true;

  constructor(app: App) {
    this.host = new DeviceHost({
      label: 'The counters’ device host',
      program: 'counters-host',
      app,
      hasMailbox: true,
      env: async () => {
        const { ZES_ENABLE_SYSMAN, ZET_ENABLE_METRICS, ...env } = (await app.get(driverEnvironment)).env;
        return this.#withMetrics ? { ...env, ZET_ENABLE_METRICS: '1' } : env;
      },
    });
  }

  cards(): Promise<FoundCard[]> {
    return (this.#cards ??= this.#discover());
  }

  /** The driver lists its cards once in a process. Streams that are running go on after a gap. */
  async forget(): Promise<void> {
    this.#withMetrics = true;
    await this.host.restart('was restarted to list the devices again');
    this.#cards = undefined;
  }

  async listing(device: string, tile: number): Promise<Listing> {
    const key = `${device}/${tile}`;
    const listing = this.#listings.get(key) ?? listingOf(await this.host.call('catalogue', { device, tile }));
    this.#listings.set(key, listing);
    return listing;
  }

  /** One flush reads all of a card's streams, so those that are asked for together are sent as one. */
  flush(device: string): Promise<void> {
    const send = (): Promise<void> => {
      this.#flushes.delete(device);
      return this.host.call('flush', device, DRAIN_DEADLINE_MS);
    };
    const flush = this.#flushes.get(device) ?? Promise.resolve().then(send);
    this.#flushes.set(device, flush);
    return flush;
  }

  close(): Promise<void> {
    return this.host.close();
  }

  async #discover(): Promise<FoundCard[]> {
    const found: FoundCard[] = [];
    try {
      const { cards, refusal } = await this.#initialise();
      for (const card of cards) found.push({ ...card, counters: await this.#countersOf(card, refusal) });
      return found;
    } catch (error) {
      throw initializationError(error);
    } finally {
      if (!found.some(({ counters }) => counters === true)) await this.host.stop();
    }
  }

  /**
   * With metrics on, one device that cannot count fails the whole initialisation, and the driver remembers that. A new
   * process without them still finds the cards, for kernels and telemetry.
   */
  async #initialise(): Promise<{ cards: Card[]; refusal?: string }> {
    try {
      return { cards: await this.host.call('cards', undefined) };
    } catch (error) {
      if (lacksLoader(error)) throw error;
      await this.host.stop();
      this.#withMetrics = false;
      return { cards: await this.host.call('cards', undefined), refusal: messageOf(error) };
    }
  }

  async #countersOf({ uuid, visibleTiles }: Card, refusal?: string): Promise<true | Missing> {
    const said =
      refusal ??
      (await this.listing(uuid, visibleTiles[0]).then(
        ({ groups }) => (groups.length > 0 ? undefined : 'it lists no metric groups'),
        messageOf,
      ));
    if (said === undefined) return true;
    const missing = await this.host.call('missingLibraries', Object.keys(METRIC_LIBRARIES));
    return catalogueProblem(said.replace(/\.$/, ''), missing);
  }
}

export const levelZeroCards: Service<LevelZeroCards> = (app) => new LevelZeroCards(app);

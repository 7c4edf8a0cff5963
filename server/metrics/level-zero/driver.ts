import { ZescopeError, messageOf } from '../../../shared/errors.ts';
import type { Missing } from '../../../shared/model/reading.ts';
import type { App, Service } from '../../app.ts';
import { DeviceHost } from '../../devices/host.ts';
import { levelZeroFailure } from '../../devices/level-zero-error.ts';
import { driverEnvironment } from '../../simulator/environment.ts';
import type { Listing } from '../backend.ts';
import type { Card, HostEvent } from './addon.ts';
import { METRIC_LIBRARIES, catalogueProblem } from './causes.ts';
import type { CountersHostMethods } from './counters-host.entry.ts';
import { listingOf } from './listing.ts';

/** How the addon's error begins when the loader is not installed. */
const NO_LOADER = 'Cannot open';

export interface FoundCard extends Card {
  counters: true | Missing;
}

function initialisationError(error: unknown): unknown {
  const said = messageOf(error);
  if (said.startsWith(NO_LOADER)) {
    return new ZescopeError('environment', `There is no Level Zero loader. ${said}`, {
      fix: 'Install the loader (libze1 or level-zero) and Intel’s GPU driver.',
    });
  }
  switch (levelZeroFailure(error)?.result) {
    case 'INSUFFICIENT_PERMISSIONS':
      return new ZescopeError('denied', `This user may not open the GPU’s render node (${said}).`, {
        fix: 'Run `sudo usermod -aG render $USER`, and log in again.',
      });
    case 'UNINITIALIZED':
      return new ZescopeError('environment', `No Level Zero driver found a GPU (${said}).`);
    default:
      return error;
  }
}

/** Level Zero's cards and their catalogues, as the counters' device host sees them. */
export class CountersDriver {
  readonly host: DeviceHost<CountersHostMethods, HostEvent>;
  readonly #listings = new Map<string, Listing>();
  readonly #flushes = new Map<string, Promise<void>>();
  #cards?: Promise<FoundCard[]>;
  #withMetrics = true;

  constructor(app: App) {
    this.host = new DeviceHost({
      label: 'The counters’ device host',
      program: 'counters-host',
      log: app.log,
      env: async () => {
        const { ZES_ENABLE_SYSMAN, ZET_ENABLE_METRICS, ...env } = (await app.get(driverEnvironment)).env;
        return this.#withMetrics ? { ...env, ZET_ENABLE_METRICS: '1' } : env;
      },
    });
  }

  cards(): Promise<FoundCard[]> {
    return (this.#cards ??= this.#discover());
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
      return this.host.call('flush', device);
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
      throw initialisationError(error);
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
      if (messageOf(error).startsWith(NO_LOADER)) throw error;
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

export const countersDriver: Service<CountersDriver> = (app) => new CountersDriver(app);

import {
  counterStopsTopic,
  obstaclesOf,
  streamsTopic,
  type CounterStop,
  type StreamInfo,
} from '../../shared/api/metrics.ts';
import { errorBody, messageOf } from '../../shared/base/errors.ts';
import type { PlannedGroup } from '../../shared/counters/plan.ts';
import type { Device } from '../../shared/model/device.ts';
import type { App, Service } from '../app/app.ts';
import { arbiter, newLeaseId, type Lease } from '../devices/arbiter.ts';
import { drivers } from '../devices/driver.ts';
import { deviceRegistry } from '../devices/registry.ts';
import { feed } from '../live/feed.ts';
import { topics } from '../app/topics.ts';
import { Mutex } from '../system/mutex.ts';
import { admit } from './admission.ts';
import { backendOf, type CounterDriver } from './backend.ts';
import { catalogues, type CatalogueScope } from './catalogues.ts';
import { devicesOf, isSelectionOf, replaces, type Claim } from './claim.ts';
import { DeviceStreams } from './device-streams.ts';
import { Queue } from './queue.ts';
import { sharesOf, type Share } from './shares.ts';
import { Stops } from './stops.ts';
import { subscriptionTo, type Claims, type SubscribeRequest, type Subscription } from './subscription.ts';

const RETRY_MS = 1000;

/** Streams counters into the feed for all who ask, sharing streamers where they can. */
class Counters {
  readonly #app: App;
  readonly #devices = new Map<string, DeviceStreams>();
  readonly #queue = new Queue();
  readonly #stops = new Stops();
  readonly #mutex = new Mutex();
  #retry?: NodeJS.Timeout;

  constructor(app: App) {
    this.#app = app;
    // Made first, so that they close after the streams have stopped.
    for (const driver of app.get<CounterDriver[]>(drivers)) if (driver.counters) app.get(driver.counters);
    app.get(feed).subscribe({
      gap: (gap) => {
        if (gap.device === null || gap.kind === 'telemetry') return;
        this.#devices.get(gap.device)?.streams.forEach((stream) => stream.count(gap));
      },
    });
    app.get(feed).on('demand', (wanted) => {
      if (!wanted) void this.#withdraw((claim) => claim.whileWatched === true);
    });
  }

  streams(): StreamInfo[] {
    return [...this.#devices.values()].flatMap(({ streams }) => streams.map((stream) => stream.info()));
  }

  stops(): CounterStop[] {
    return this.#stops.list();
  }

  /** Streams events that fit in one pass. If any part cannot start, all stays as it was. */
  async subscribe(request: SubscribeRequest): Promise<Subscription> {
    const scope = await this.#app.get(catalogues).scopeOf(request);
    return this.#inTurn(() => this.#start(request, scope));
  }

  /** Starts a live selection now, or else when those in its way have gone. Says whether it waits. */
  async subscribeOrQueue(request: SubscribeRequest): Promise<boolean> {
    const scope = await this.#app.get(catalogues).scopeOf(request);
    return this.#inTurn(async () => {
      if (await this.#startIfFree(request, scope)) return false;
      const { devices } = this.#queue.join(request, scope);
      this.#stops.lift(devices, request.owner);
      // Otherwise two people could each wait for what the other holds.
      await this.#drop(devices, isSelectionOf(request.owner));
      return true;
    });
  }

  /** Ends an owner's live selection, their place in the queue, and whatever runs unasked. */
  end(devices: Device[], owner: string): Promise<void> {
    const uuids = devices.map(({ uuid }) => uuid);
    return this.#inTurn(() => {
      this.#queue.leave(uuids, owner);
      return this.#drop(uuids, (claim) => replaces({ kind: 'live', owner }, claim));
    });
  }

  /** Ends everything, and starts nothing until someone asks. */
  release(devices: Device[], by: string): Promise<void> {
    const uuids = devices.map(({ uuid }) => uuid);
    return this.#inTurn(() => {
      this.#queue.leave(uuids);
      this.#stops.add(uuids, null, `The counters were released by ${by} for an outside profiler.`);
      return this.#drop(uuids, () => true);
    });
  }

  /**
   * Closes a device's streamers while `work` runs its queries, leaving a labelled gap. Unless it may `wait`, it fails
   * while another has the device paused.
   */
  async whilePaused<Result>(
    device: string,
    holder: { owner: string; purpose: string },
    work: () => Promise<Result>,
    { wait = true } = {},
  ): Promise<Result> {
    const streams = this.#streamsOn(await this.#app.get(deviceRegistry).find(device, 'counters'));
    const pause = { purpose: holder.purpose };
    const change = (edit: () => unknown): Promise<unknown> =>
      this.#inTurn(() => {
        edit();
        return streams.settle();
      });

    await change(() => streams.pauses.add(pause));
    const request = { device, resource: 'counters', ...holder } as const;
    let lease: Lease | undefined;
    try {
      lease = wait ? await this.#app.get(arbiter).acquire(request) : this.#app.get(arbiter).take(request);
      return await work();
    } finally {
      lease?.release();
      await change(() => streams.pauses.delete(pause));
    }
  }

  close(): Promise<void> {
    return this.#inTurn(() => {
      this.#queue.clear();
      return this.#drop([...this.#devices.keys()], () => true);
    });
  }

  /** Changes go one at a time, so that each is planned against what really runs. */
  #inTurn<Result>(change: () => Promise<Result>): Promise<Result> {
    return this.#mutex.run(() =>
      change().finally(async () => {
        await this.#serveQueue();
        this.#publish();
        this.#retryUnsettled();
      }),
    );
  }

  /** After a pause the hardware may be someone else's for a while. */
  #retryUnsettled(): void {
    clearTimeout(this.#retry);
    if ([...this.#devices.values()].some((device) => device.unsettled))
      this.#retry = setTimeout(() => void this.#withdraw(() => false), RETRY_MS);
  }

  async #start(request: SubscribeRequest, scope: CatalogueScope): Promise<Subscription> {
    const { events, periodNs, owner, purpose, whileWatched, kind = 'held' } = request;
    const terms = { kind, owner, purpose, periodNs, whileWatched };
    const binds = (other: Claim): boolean => kind !== 'idle' && other.kind !== 'idle' && !replaces(terms, other);
    const others = scope.catalogues.flatMap(({ device }) => this.#devices.get(device)?.claims ?? []);
    const groups = admit(events, scope, others.filter(binds));
    const uuids = devicesOf(groups).filter((uuid) => kind !== 'idle' || !this.#stops.isReleased(uuid));

    const claims: Claims = new Map();
    for (const uuid of uuids) {
      const device = await this.#app.get(deviceRegistry).find(uuid);
      claims.set(this.#streamsOn(device), {
        ...terms,
        id: newLeaseId(),
        groups: await this.#tileByTile(device, groups),
      });
    }
    await this.#install(claims);
    if (kind === 'live') this.#queue.leave(uuids, owner);
    if (kind !== 'idle') this.#stops.lift(uuids, owner);
    return subscriptionTo(groups, claims, (ends) => this.#withdraw(ends));
  }

  async #startIfFree(request: SubscribeRequest, scope: CatalogueScope): Promise<boolean> {
    try {
      await this.#start(request, scope);
      return true;
    } catch (error) {
      if (obstaclesOf(errorBody(error))) return false;
      throw error;
    }
  }

  /** In the same turn as the change that made room, so that nobody gets in ahead of those who wait. */
  async #serveQueue(): Promise<void> {
    for (const { request, scope, devices } of this.#queue.places) {
      await this.#startIfFree(request, scope).catch((error: unknown) => {
        this.#queue.leave(devices, request.owner);
        this.#stops.add(devices, request.owner, `Your turn came, but the counters did not start. ${messageOf(error)}`);
      });
    }
  }

  #endShare({ id, device, owner, attended }: Share, because?: string): Promise<void> {
    if (!attended) return this.#withdraw((claim) => claim.id === id);
    return this.#inTurn(() => {
      if (because) this.#stops.add([device], owner, because);
      // By owner, not by id: a place in the queue may have become a selection since it was listed.
      this.#queue.leave([device], owner);
      return this.#drop([device], isSelectionOf(owner));
    });
  }

  async #install(claims: Claims): Promise<void> {
    const before = new Map<DeviceStreams, Claim[]>();
    try {
      for (const [device, claim] of claims) {
        before.set(device, device.claims);
        device.claims = [...device.claims.filter((other) => !replaces(claim, other)), claim];
        const failures = await device.settle();
        for (const stream of device.streamsOf(claim)) if (failures.has(stream)) throw failures.get(stream);
      }
    } catch (error) {
      for (const [device, earlier] of before) {
        device.claims = earlier;
        await device.settle();
      }
      throw error;
    }
  }

  #withdraw(ends: (claim: Claim) => boolean): Promise<void> {
    return this.#inTurn(() => this.#drop([...this.#devices.keys()], ends));
  }

  async #drop(uuids: string[], ends: (claim: Claim) => boolean): Promise<void> {
    const devices = uuids
      .flatMap((uuid) => this.#devices.get(uuid) ?? [])
      .filter(({ claims, unsettled }) => unsettled || claims.some(ends));
    for (const device of devices) device.claims = device.claims.filter((claim) => !ends(claim));
    await Promise.all(devices.map((device) => device.settle()));
  }

  async #tileByTile(device: Device, groups: PlannedGroup[]): Promise<PlannedGroup[]> {
    const own = groups.filter((group) => group.device === device.uuid);
    if (device.tiles === 1) return own;
    const visible = await backendOf(this.#app, device).visibleTiles?.(device);
    const tiles = visible ?? Array.from({ length: device.tiles }, (_, tile) => tile);
    return own.flatMap((group) => (group.tile === null ? tiles.map((tile) => ({ ...group, tile })) : group));
  }

  #streamsOn(device: Device): DeviceStreams {
    const app = this.#app;
    const context = {
      device,
      backend: backendOf(app, device),
      sink: app.get(feed).sink,
      changed: () => this.#publishStreams(),
    };
    const streams = this.#devices.get(device.uuid) ?? new DeviceStreams(context, app.get(arbiter));
    this.#devices.set(device.uuid, streams);
    return streams;
  }

  #publish(): void {
    const shares = [...this.#devices].flatMap(([uuid, { claims }]) => sharesOf(uuid, claims, this.#queue.on(uuid)));
    this.#app
      .get(arbiter)
      .listShares(shares.map((share) => ({ ...share, end: (because) => this.#endShare(share, because) })));
    this.#app.get(topics).publish(counterStopsTopic, this.stops());
    this.#publishStreams();
  }

  #publishStreams(): void {
    this.#app.get(topics).publish(streamsTopic, this.streams());
  }
}

export const counters: Service<Counters> = (app) => new Counters(app);

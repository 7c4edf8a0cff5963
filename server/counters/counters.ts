import {
  counterStopsTopic,
  obstaclesOf,
  streamsTopic,
  type CounterStop,
  type StreamInfo,
} from '../../shared/api/metrics.ts';
import { errorBody, messageOf } from '../../shared/base/errors.ts';
import { listed } from '../../shared/base/words.ts';
import type { PlannedGroup } from '../../shared/counters/plan.ts';
import type { Device } from '../../shared/model/device.ts';
import { tableId } from '../../shared/model/series.ts';
import type { App, Service } from '../app/app.ts';
import { topics } from '../app/topics.ts';
import { arbiter, newLeaseId, type Arbiter } from '../devices/arbiter.ts';
import { drivers } from '../devices/driver.ts';
import { deviceRegistry } from '../devices/registry.ts';
import { feed } from '../live/feed.ts';
import { Mutex } from '../system/mutex.ts';
import { admit, onePass } from './admission.ts';
import { backendOf, type CounterDriver } from './backend.ts';
import { catalogues } from './catalogues.ts';
import { devicesOf, isSelectionOf, replaces, type Claim, type SubscribeRequest } from './claim.ts';
import { DeviceStreams } from './device-streams.ts';
import type { SharedStream } from './shared-stream.ts';
import { Stops } from './stops.ts';

const RETRY_MS = 1000;

export interface Subscription {
  /** Where each counter is read from. */
  groups: PlannedGroup[];
  /** The feed's tables that carry the counters, cards' totals included, each with those that were asked for. */
  tables: Map<string, string[]>;
  streams(): StreamInfo[];
  /** Resolves when all that was sampled so far is in the feed. */
  flush(): Promise<void>;
  /** Flushes too. Safe to repeat. */
  release(): Promise<void>;
}

/** Streams counters into the feed for the arbiter's shared leases on them, and says which of those fit together. */
class Counters {
  readonly #app: App;
  readonly #arbiter: Arbiter;
  readonly #devices = new Map<string, DeviceStreams>();
  readonly #stops = new Stops();
  readonly #mutex = new Mutex();
  #retry?: NodeJS.Timeout;

  constructor(app: App) {
    this.#app = app;
    this.#arbiter = app.get(arbiter);
    // Made first, so that they close after the streams have stopped.
    for (const driver of app.get<CounterDriver[]>(drivers)) if (driver.counters) app.get(driver.counters);
    app.get(feed).subscribe({
      gap: (gap) => {
        if (gap.device === null || gap.kind === 'telemetry') return;
        this.#devices.get(gap.device)?.streams.forEach((stream) => stream.count(gap));
      },
    });
    app.get(feed).on('demand', (wanted) => {
      if (!wanted) void this.#withdraw((claim) => claim.request.whileWatched === true);
    });
  }

  streams(): StreamInfo[] {
    return [...this.#devices.values()].flatMap(({ streams }) => streams.map((stream) => stream.info()));
  }

  /** Resolves when all that anyone's streams have sampled so far is in the feed. */
  async flush(): Promise<void> {
    await Promise.all([...this.#devices.values()].flatMap(({ streams }) => streams.map((stream) => stream.flush())));
  }

  stops(): CounterStop[] {
    return this.#stops.list();
  }

  /** Streams counters that fit in one pass. If any part cannot start, all stays as it was. */
  subscribe(request: SubscribeRequest): Promise<Subscription> {
    return this.#inTurn(() => this.#start(request));
  }

  /** Starts a live selection now, or else when those in its way have gone. Says whether it waits. */
  subscribeOrQueue(request: SubscribeRequest): Promise<boolean> {
    return this.#inTurn(async () => {
      if (await this.#startIfFree(request)) return false;
      const [{ groups }] = onePass(request.events, await this.#app.get(catalogues).scopeOf(request)).passes;
      const devices = devicesOf(groups);
      const isOwn = (claim: Claim): boolean => devices.includes(claim.device) && isSelectionOf(request.owner, claim);
      // Someone who changes what they wait for keeps their turn.
      this.#arbiter.replaceShared(
        this.#claims((claim) => isOwn(claim) && claim.state === 'waiting'),
        devices.map((device) => this.#claim(request, device, groups, 'waiting')),
      );
      this.#stops.lift(devices, request.owner);
      // Otherwise two people could each wait for what the other holds.
      await this.#drop((claim) => isOwn(claim) && claim.state === 'holding');
      return true;
    });
  }

  /** Ends an owner's live selection, held or queued, and whatever runs unasked. */
  end(devices: Device[], owner: string): Promise<void> {
    const uuids = devices.map(({ uuid }) => uuid);
    return this.#withdraw((claim) => uuids.includes(claim.device) && replaces({ kind: 'live', owner }, claim));
  }

  /** Ends everything, and starts nothing until someone asks. */
  release(devices: Device[], by: string): Promise<void> {
    const uuids = devices.map(({ uuid }) => uuid);
    return this.#inTurn(() => {
      this.#stops.add(uuids, null, `The counters were released by ${by} for an outside profiler.`);
      return this.#drop(({ device }) => uuids.includes(device));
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
    const { uuid } = await this.#app.get(deviceRegistry).find(device, 'counters');
    const request = { device: uuid, resource: 'counters', ...holder } as const;
    const lease = wait ? await this.#arbiter.acquire(request) : this.#arbiter.take(request);
    try {
      await this.#inTurn(() => this.#settle(uuid));
      return await work();
    } finally {
      lease.release();
      await this.#inTurn(() => this.#settle(uuid));
    }
  }

  close(): Promise<void> {
    return this.#withdraw(() => true);
  }

  /** Changes go one at a time, so that each is planned against what really runs. */
  #inTurn<Result>(change: () => Promise<Result>): Promise<Result> {
    return this.#mutex.run(() =>
      change().finally(async () => {
        await this.#serveQueue();
        this.#app.get(topics).publish(counterStopsTopic, this.stops());
        this.#publishStreams();
        clearTimeout(this.#retry);
        // After a pause the hardware may be someone else's for a while.
        if ([...this.#devices.values()].some((device) => device.unsettled))
          this.#retry = setTimeout(() => void this.#withdraw(() => false), RETRY_MS);
      }),
    );
  }

  /** A request waits for all of its devices at once, so its waiting claims are chosen together. */
  #claims(chosen: (claim: Claim) => boolean): Claim[] {
    const all = this.#arbiter.shared('counters') as Claim[];
    const waiting = all.filter((claim) => claim.state === 'waiting' && chosen(claim)).map(({ request }) => request);
    return all.filter((claim) => chosen(claim) || waiting.includes(claim.request));
  }

  #running(device: string): Claim[] {
    return this.#claims((claim) => claim.device === device && claim.state !== 'waiting');
  }

  #claim(request: SubscribeRequest, device: string, planned: PlannedGroup[], state: Claim['state']): Claim {
    const { owner, kind } = request;
    const groups = planned.filter((group) => group.device === device);
    const purpose = `${request.purpose} (${listed([...new Set(groups.map(({ name }) => name))])})`;
    const end = (because?: string): Promise<void> =>
      this.#inTurn(() => {
        if (because && kind === 'live') this.#stops.add([device], owner, because);
        // By request, since one that waited may be held by now.
        return this.#drop((claim) => claim.request === request && claim.device === device);
      });
    return {
      id: newLeaseId(),
      resource: 'counters',
      device,
      owner,
      purpose,
      state,
      end,
      attended: kind === 'live',
      request,
      groups,
    };
  }

  async #start(request: SubscribeRequest): Promise<Subscription> {
    const yields = request.kind === 'idle';
    const scope = await this.#app.get(catalogues).scopeOf(request);
    const others = scope.catalogues.flatMap(({ device }) => this.#running(device));
    const binds = (other: Claim): boolean => !yields && other.state === 'holding' && !replaces(request, other);
    const groups = admit(request.events, scope, others.filter(binds));
    const uuids = devicesOf(groups).filter((uuid) => !yields || !this.#stops.isReleased(uuid));

    const claims: Claim[] = [];
    for (const uuid of uuids) {
      const device = await this.#app.get(deviceRegistry).find(uuid);
      this.#prepareStreams(device);
      claims.push(this.#claim(request, uuid, await this.#tileByTile(device, groups), yields ? 'yielding' : 'holding'));
    }
    await this.#grant(claims);
    if (!yields) this.#stops.lift(uuids, request.owner);

    const streams = (): SharedStream[] =>
      this.#claims((claim) => claims.includes(claim)).flatMap((claim) => this.#streamsOf(claim));
    const flush = async (): Promise<void> => void (await Promise.all(streams().map((stream) => stream.flush())));
    const tables = [...groups, ...claims.flatMap((claim) => claim.groups)];
    return {
      groups,
      tables: new Map(tables.map((group) => [tableId({ ...group, group: group.name }), group.metrics])),
      streams: () => streams().map((stream) => stream.info()),
      flush,
      release: async () => void (await Promise.all([flush(), this.#withdraw((claim) => claims.includes(claim))])),
    };
  }

  async #startIfFree(request: SubscribeRequest): Promise<boolean> {
    try {
      await this.#start(request);
      return true;
    } catch (error) {
      if (obstaclesOf(errorBody(error))) return false;
      throw error;
    }
  }

  /** In the same turn as the change that made room, so that nobody gets in ahead of those who wait. */
  async #serveQueue(): Promise<void> {
    for (const request of new Set(this.#claims(({ state }) => state === 'waiting').map((claim) => claim.request))) {
      await this.#startIfFree(request).catch((error: unknown) => {
        const failed = this.#claims((claim) => claim.request === request);
        this.#arbiter.replaceShared(failed);
        const message = `Your turn came, but the counters did not start. ${messageOf(error)}`;
        this.#stops.add(
          failed.map(({ device }) => device),
          request.owner,
          message,
        );
      });
    }
  }

  /** The leases change hands only once the streams of all of them run. */
  async #grant(claims: Claim[]): Promise<void> {
    const replaced = this.#claims((earlier) =>
      claims.some(({ device, request }) => device === earlier.device && replaces(request, earlier)),
    );
    try {
      for (const claim of claims) {
        const kept = this.#running(claim.device).filter((other) => !replaced.includes(other));
        const failures = await this.#settle(claim.device, [...kept, claim]);
        for (const stream of this.#streamsOf(claim)) if (failures?.has(stream)) throw failures.get(stream);
      }
    } catch (error) {
      for (const { device } of claims) await this.#settle(device);
      throw error;
    }
    this.#arbiter.replaceShared(replaced, claims);
  }

  #withdraw(ends: (claim: Claim) => boolean): Promise<void> {
    return this.#inTurn(() => this.#drop(ends));
  }

  async #drop(ends: (claim: Claim) => boolean): Promise<void> {
    const ended = this.#claims(ends);
    this.#arbiter.replaceShared(ended);
    const changed = [...this.#devices].filter(
      ([uuid, { unsettled }]) => unsettled || ended.some(({ device }) => device === uuid),
    );
    await Promise.all(changed.map(([uuid]) => this.#settle(uuid)));
  }

  async #settle(device: string, claims = this.#running(device)): Promise<Map<SharedStream, unknown> | undefined> {
    return this.#devices.get(device)?.settle(claims, this.#arbiter.holder({ device, resource: 'counters' })?.purpose);
  }

  #streamsOf(claim: Claim): SharedStream[] {
    return this.#devices.get(claim.device)?.streamsOf(claim) ?? [];
  }

  async #tileByTile(device: Device, groups: PlannedGroup[]): Promise<PlannedGroup[]> {
    if (device.tiles === 1) return groups;
    const visible = await backendOf(this.#app, device).visibleTiles?.(device);
    const tiles = visible ?? Array.from({ length: device.tiles }, (_, tile) => tile);
    return groups.flatMap((group) => (group.tile === null ? tiles.map((tile) => ({ ...group, tile })) : group));
  }

  #prepareStreams(device: Device): void {
    if (this.#devices.has(device.uuid)) return;
    const [backend, { sink }] = [backendOf(this.#app, device), this.#app.get(feed)];
    this.#devices.set(device.uuid, new DeviceStreams({ device, backend, sink, changed: () => this.#publishStreams() }));
  }

  #publishStreams(): void {
    this.#app.get(topics).publish(streamsTopic, this.streams());
  }
}

export const counters: Service<Counters> = (app) => new Counters(app);

import { streamsTopic, type StreamInfo } from '../../shared/api/metrics.ts';
import type { PlannedGroup } from '../../shared/metrics/plan.ts';
import type { Device } from '../../shared/model/device.ts';
import { tableId } from '../../shared/model/series.ts';
import type { App, Service } from '../app.ts';
import { arbiter, type Lease } from '../devices/arbiter.ts';
import { deviceRegistry } from '../devices/registry.ts';
import { Turns } from '../telemetry/turns.ts';
import { feed } from '../timeline/feed.ts';
import { topics } from '../topics.ts';
import { admit } from './admission.ts';
import { backendOf, backends } from './backends.ts';
import { catalogues } from './catalogues.ts';
import { replaces, type Claim, type ClaimKind } from './claim.ts';
import { DeviceStreams } from './device-streams.ts';

const RETRY_MS = 1000;

export interface SubscribeRequest {
  events: string[];
  /** For events that name no device: an index, a UUID or `all`. By default the first that has counters. */
  device?: string;
  periodNs: number;
  owner: string;
  /** Completes "held by OWNER for …". */
  purpose: string;
  /** `held` by default. */
  kind?: ClaimKind;
  whileWatched?: boolean;
}

export interface Subscription {
  /** Where each event is read from. */
  groups: PlannedGroup[];
  /** The feed's tables that carry the events, cards' totals included, each with the metrics that were asked for. */
  tables: Map<string, string[]>;
  streams(): StreamInfo[];
  /** Resolves when all that was sampled so far is in the feed. */
  flush(): Promise<void>;
  /** Flushes too. Safe to repeat. */
  release(): Promise<void>;
}

type Claims = Map<DeviceStreams, Claim>;

function tablesOf(groups: PlannedGroup[]): Map<string, string[]> {
  return new Map(groups.map(({ device, tile, name, metrics }) => [tableId({ device, tile, group: name }), metrics]));
}

/** Streams counters into the feed for all who ask, sharing streamers where they can. */
export class Counters {
  readonly #app: App;
  readonly #devices = new Map<string, DeviceStreams>();
  readonly #turns = new Turns();
  #retry?: NodeJS.Timeout;

  constructor(app: App) {
    this.#app = app;
    // Made first, so that they close after the streams have stopped.
    for (const backend of backends) app.get(backend);
    app.get(feed).subscribe({
      gap: (gap) => {
        if (gap.device === null || gap.kind === 'telemetry') return;
        this.#devices.get(gap.device)?.streams.forEach((stream) => stream.count(gap));
      },
    });
    app.get(feed).on('demand', (wanted) => {
      if (!wanted) void this.#withdraw([...this.#devices.values()], (claim) => claim.whileWatched === true);
    });
  }

  streams(): StreamInfo[] {
    return [...this.#devices.values()].flatMap(({ streams }) => streams.map((stream) => stream.info()));
  }

  /** Streams events that fit in one pass. If any part cannot start, all stays as it was. */
  async subscribe(request: SubscribeRequest): Promise<Subscription> {
    const { events, periodNs, owner, purpose, whileWatched, kind = 'held' } = request;
    const terms = { kind, owner, purpose, periodNs, whileWatched };
    const reach = await this.#app.get(catalogues).reach(request);
    const binds = (other: Claim): boolean => kind !== 'idle' && other.kind !== 'idle' && !replaces(terms, other);

    return this.#inTurn(async () => {
      const others = reach.catalogues.flatMap(({ device }) => this.#devices.get(device)?.claims ?? []);
      const groups = admit(events, reach, others.filter(binds));
      const claims: Claims = new Map();
      for (const uuid of new Set(groups.map(({ device }) => device))) {
        const device = await this.#app.get(deviceRegistry).find(uuid);
        claims.set(this.#streamsOn(device), { ...terms, groups: await this.#tileByTile(device, groups) });
      }
      await this.#install(claims);
      return this.#subscription(groups, claims);
    });
  }

  /** Ends an owner's live selection and whatever runs unasked, or with no owner every claim. */
  end(devices: Device[], owner?: string): Promise<void> {
    const streams = devices.map((device) => this.#streamsOn(device));
    return this.#withdraw(streams, (claim) => owner === undefined || replaces({ kind: 'live', owner }, claim));
  }

  /** Closes a device's streamers while `work` runs its queries, leaving a labelled gap. Unless it may `wait`, it fails while another has the device paused. */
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
    return this.#withdraw([...this.#devices.values()], () => true);
  }

  /** Changes go one at a time, so that each is planned against what really runs. */
  #inTurn<Result>(change: () => Promise<Result>): Promise<Result> {
    return this.#turns.run(() =>
      change().finally(() => {
        this.#publish();
        this.#retryUnsettled();
      }),
    );
  }

  /** After a pause the hardware may be someone else's for a while. */
  #retryUnsettled(): void {
    clearTimeout(this.#retry);
    const unsettled = [...this.#devices.values()].filter((device) => device.unsettled);
    if (unsettled.length > 0) this.#retry = setTimeout(() => void this.#withdraw(unsettled, () => false), RETRY_MS);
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

  #withdraw(devices: DeviceStreams[], ends: (claim: Claim) => boolean): Promise<void> {
    return this.#inTurn(async () => {
      for (const device of devices) device.claims = device.claims.filter((claim) => !ends(claim));
      await Promise.all(devices.map((device) => device.settle()));
    });
  }

  #subscription(groups: PlannedGroup[], claims: Claims): Subscription {
    const own = [...claims.values()];
    const streams = () =>
      [...claims].flatMap(([device, claim]) => (device.claims.includes(claim) ? device.streamsOf(claim) : []));
    const flush = async (): Promise<void> => void (await Promise.all(streams().map((stream) => stream.flush())));
    return {
      groups,
      tables: tablesOf([...groups, ...own.flatMap((claim) => claim.groups)]),
      streams: () => streams().map((stream) => stream.info()),
      flush,
      release: async () => {
        await Promise.all([flush(), this.#withdraw([...claims.keys()], (claim) => own.includes(claim))]);
      },
    };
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
      changed: () => this.#publish(),
    };
    const streams = this.#devices.get(device.uuid) ?? new DeviceStreams(context, app.get(arbiter));
    this.#devices.set(device.uuid, streams);
    return streams;
  }

  #publish(): void {
    this.#app.get(topics).publish(streamsTopic, this.streams());
  }
}

export const counters: Service<Counters> = (app) => new Counters(app);

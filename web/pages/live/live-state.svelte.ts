import { untrack } from 'svelte';
import * as z from 'zod';
import { leasesTopic, listLeases } from '../../../shared/api/devices.ts';
import {
  ALL_DEVICES,
  DEFAULT_PERIOD_NS,
  counterStopsTopic,
  getCatalogue,
  listStreams,
  obstaclesOf,
  startStreaming,
  stopStreaming,
  streamsTopic,
  type CounterStop,
} from '../../../shared/api/metrics.ts';
import { metricLimits } from '../../../shared/base/limits.ts';
import { presetsOf } from '../../../shared/counters/presets.ts';
import { hasId, type Device } from '../../../shared/model/device.ts';
import { api } from '../../core/api.ts';
import { connection } from '../../core/connection.svelte.ts';
import { devices, topic } from '../../core/state.ts';
import { Task, load } from '../../core/task.svelte.ts';
import { resolveCounters } from '../../views/counter-picker/selection.ts';
import { urlState } from '../../core/router.svelte.ts';
import { session } from '../../core/session.svelte.ts';
import type { Scope } from './default-tracks.ts';
import { countersOf, hasSelection, nearestPass, runningPass } from './streams.ts';

const fields = {
  /** A UUID, an index or `all`. */
  device: z.string().optional(),
  tile: z.union([z.enum(['all', 'card']), z.int().min(0)]).default('all'),
  /** Without it, the page shows whatever is being streamed. */
  events: z.array(z.string()).max(metricLimits.events).optional(),
  pass: z.int().min(0).default(0),
  period: z.number().min(metricLimits.minPeriodNs).max(metricLimits.maxPeriodNs).optional(),
  /** The user stopped the counters, so opening the page does not start them. */
  stopped: z.boolean().default(false),
  picker: z.boolean().default(true),
  show: z.enum(['timeline', 'stalls']).default('timeline'),
};

const hasCounters = ({ unavailable }: Device): boolean => !unavailable.counters;

/**
 * The devices and counters that the Live page shows. Streams are shared, so the page changes them only when its user
 * does, when it finds none running, or when it comes back from a disconnection. Create it in a component.
 */
export class LiveState {
  readonly view = urlState(fields);
  readonly request = new Task<unknown>();

  /** A viewer may watch the streams, and not change them. */
  readonly mayStream = $derived(session.mayActAs('runner'));
  readonly mayRelease = $derived(session.mayActAs('admin'));
  readonly #me = $derived(session.info?.user.name);

  readonly gpus = $derived(devices().filter((device) => hasCounters(device) || !device.unavailable.telemetry));
  readonly showsAll = $derived(this.view.device === ALL_DEVICES);
  readonly devices: Device[] = $derived.by(() => {
    if (this.showsAll) return this.gpus;
    const named = this.gpus.find((gpu) => hasId(gpu, this.view.device) || this.view.device === String(gpu.index));
    return [named ?? this.gpus.find(hasCounters) ?? this.gpus.at(0) ?? []].flat();
  });
  /** The device whose catalogue the picker shows. */
  readonly device = $derived(this.devices.find(hasCounters) ?? this.devices.at(0));
  readonly tiles = $derived(Math.max(1, ...this.devices.map(({ tiles }) => tiles)));
  readonly scope: Scope = $derived.by(() => {
    const { tile } = this.view;
    const exists = this.tiles > 1 && (typeof tile === 'string' || tile < this.tiles);
    return { devices: this.devices.map(({ uuid }) => uuid), tile: exists ? tile : 'all' };
  });

  readonly #counterDevice = $derived(this.device && hasCounters(this.device) ? this.device.uuid : undefined);
  readonly catalogueLoad = load(async (signal) =>
    this.#counterDevice === undefined ? undefined : api.call(getCatalogue, { device: this.#counterDevice }, { signal }),
  );
  readonly catalogue = $derived(
    this.catalogueLoad.value?.device === this.#counterDevice ? this.catalogueLoad.value : undefined,
  );

  readonly streams = $derived(topic(streamsTopic).filter(({ device }) => this.scope.devices.includes(device)));
  readonly #countersText = $derived.by(() => {
    if (this.view.events || !this.catalogue) return JSON.stringify(this.view.events ?? []);
    const streaming = countersOf(this.streams, this.catalogue);
    return JSON.stringify(
      streaming.length > 0
        ? streaming
        : (presetsOf(this.catalogue).at(0)?.events ?? this.catalogue.groups.slice(0, 1).map(({ name }) => name)),
    );
  });
  readonly counters = $derived(JSON.parse(this.#countersText) as string[]);
  readonly passes = $derived(
    this.catalogue ? resolveCounters(this.catalogue, this.counters, 'time').selection.plan.passes : [],
  );
  /** -1 when none of the passes is being streamed. */
  readonly runningPass = $derived(runningPass(this.passes, this.streams));
  readonly periodNs = $derived(
    this.view.period ??
      this.streams.flatMap(({ holders }) => holders).find(({ live }) => live)?.requestedPeriodNs ??
      DEFAULT_PERIOD_NS,
  );

  readonly leases = $derived(
    topic(leasesTopic).filter(({ device, resource }) => resource === 'counters' && this.scope.devices.includes(device)),
  );
  /** This user's place in the queue for the counters. */
  readonly queueEntry = $derived(this.leases.find(({ owner, position }) => owner === this.#me && position > 0));
  /** Who was in the way of the last request. */
  readonly obstacles = $derived(obstaclesOf(this.request.error));
  /** Why the counters were taken from this user, or from everyone. */
  readonly stoppedBy = $derived(
    topic(counterStopsTopic).findLast((stop) => this.scope.devices.includes(stop.device) && this.#bindsMe(stop)),
  );
  /** Whether stopping would end anything, as against watching what others hold. */
  readonly holds = $derived(
    this.streams.some(({ holders }) => holders.some(({ yields }) => yields)) || hasSelection(this.streams, this.#me),
  );

  #lastRequest: Promise<unknown> = Promise.resolve();
  /** Whether this page's user asked for its counters, so that it asks again after a disconnection has ended them. */
  #asked = false;

  constructor() {
    $effect(() => {
      if (connection.state === 'open' && this.catalogue && this.mayStream) untrack(() => this.#startIfIdle());
    });
  }

  chooseDevice(device: string): void {
    Object.assign(this.view, {
      device,
      events: undefined,
      pass: 0,
      period: undefined,
      stopped: false,
      show: 'timeline',
    });
    this.#asked = false;
    this.#startIfIdle();
  }

  select(counters: string[]): void {
    this.view.events = counters;
    this.stream(nearestPass(this.passes, this.streams));
  }

  setPeriod(periodNs: number): void {
    this.view.period = periodNs;
    if (!this.view.stopped) this.stream();
  }

  stream(
    pass = this.runningPass >= 0 ? this.runningPass : this.view.pass,
    queue = this.queueEntry !== undefined,
  ): void {
    const input = this.#passInput(pass);
    Object.assign(this.view, { pass, stopped: false });
    this.#asked = true;
    this.#send(() =>
      input ? api.call(startStreaming, { ...input, queue }) : api.call(stopStreaming, { device: this.#target }),
    );
  }

  /** The counters start by themselves when those in their way have gone. */
  joinQueue(): void {
    this.stream(this.view.pass, true);
  }

  leaveQueue(): void {
    this.#send(() => api.call(stopStreaming, { device: this.#target }));
    this.watchOthers();
  }

  /** Drops this page's counters for whatever is being streamed. It takes nothing, so it keeps nobody waiting. */
  watchOthers(): void {
    Object.assign(this.view, { events: undefined, pass: 0, period: undefined });
    this.request.error = undefined;
    this.#asked = false;
  }

  /** With `everyone`, other people's streams end too, which frees the counters for an outside profiler. */
  stop(everyone = false): void {
    Object.assign(this.view, { events: this.counters, period: this.periodNs, stopped: true });
    this.#asked = false;
    this.#send(() => api.call(stopStreaming, { device: this.#target, everyone }));
  }

  get #target(): string {
    return this.showsAll ? ALL_DEVICES : this.device!.uuid;
  }

  #bindsMe({ owner }: CounterStop): boolean {
    return owner === null || owner === this.#me;
  }

  #passInput(pass: number): z.input<typeof startStreaming.input> | undefined {
    const chosen = this.passes[pass] ?? this.passes.at(0);
    return chosen && { device: this.#target, events: chosen.events, periodNs: this.periodNs };
  }

  #startIfIdle(): void {
    const input = this.#passInput(this.view.pass);
    const counted = this.devices.filter(hasCounters);
    if (!input || this.view.stopped) return;
    // What nobody selected gives way to anyone who does select something.
    const yields = this.view.events === undefined && !this.#asked;
    // The topic may not have arrived yet, and an empty one would look idle.
    this.#send(async () => {
      const [{ streams, stops }, { leases }] = await Promise.all([api.call(listStreams, {}), api.call(listLeases, {})]);
      for (const { uuid } of counted) {
        if (stops.some((stop) => stop.device === uuid && this.#bindsMe(stop))) continue;
        const isIdle = !streams.some(({ device }) => device === uuid);
        const hasLease = leases.some(
          ({ device, resource, owner }) => device === uuid && resource === 'counters' && owner === this.#me,
        );
        if (isIdle || (this.#asked && !hasLease)) await api.call(startStreaming, { ...input, device: uuid, yields });
      }
    });
  }

  /** One at a time, so that the last click is the one that holds. Those that a later one overtook are skipped. */
  #send(call: () => Promise<unknown>): void {
    if (!this.mayStream) return;
    const before = this.#lastRequest;
    this.#lastRequest = this.request.run(async (signal) => {
      await before;
      return signal.aborted ? undefined : call();
    });
  }
}

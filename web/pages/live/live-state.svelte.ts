import { untrack } from 'svelte';
import type * as z from 'zod';
import { leasesTopic, listLeases } from '../../../shared/api/devices.ts';
import {
  ALL_DEVICES,
  DEFAULT_PERIOD_NS,
  counterStopsTopic,
  listStreams,
  obstaclesOf,
  startStreaming,
  stopStreaming,
  streamsTopic,
  type CounterStop,
} from '../../../shared/api/metrics.ts';
import { attempt } from '../../../shared/base/errors.ts';
import { parseEvent } from '../../../shared/counters/event.ts';
import { presetsOf } from '../../../shared/counters/presets.ts';
import { LIVE } from '../../../shared/protocol/messages.ts';
import { api } from '../../core/api.ts';
import { connection } from '../../core/connection.svelte.ts';
import { session } from '../../core/session.svelte.ts';
import { topic } from '../../core/state.ts';
import { Task } from '../../core/task.svelte.ts';
import { resolveCounters } from '../../views/counter-picker/selection.ts';
import { without } from '../../views/timeline/track.ts';
import { counterTracks, resolveWanted, whyNoTrack, withLimitBands } from './counter-tracks.ts';
import { LiveDevices, hasCounters } from './live-devices.svelte.ts';
import { countersOf, hasSelection, nearestPass, runningPass } from './streams.ts';
import { saveChoice, savedChoice } from './view.ts';

/**
 * The counters that the Live page shows. Streams are shared, so the page changes them only when its user
 * does, when it finds none running, or when it comes back from a disconnection. Create it in a component.
 */
export class LiveState extends LiveDevices {
  readonly request = new Task<unknown>();

  /** A viewer may watch the streams, and not change them. */
  readonly mayStream = $derived(session.mayActAs('runner'));
  readonly mayRelease = $derived(session.mayActAs('admin'));
  readonly #me = $derived(session.info?.user.name);

  /** The devices in view, and those that a selected counter names. */
  readonly #involved = $derived.by(() => {
    const named = (this.view.events ?? []).map((counter) => attempt(() => parseEvent(counter).device));
    return this.gpus.flatMap(({ uuid, index }) =>
      this.scope.devices.includes(uuid) || named.includes(index) ? uuid : [],
    );
  });

  readonly streams = $derived(topic(streamsTopic).filter(({ device }) => this.#involved.includes(device)));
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
    this.catalogue ? resolveCounters(this.catalogue, this.counters, 'time', this.catalogues).selection.plan.passes : [],
  );
  /** -1 when none of the passes is being streamed. */
  readonly runningPass = $derived(runningPass(this.passes, this.streams));
  readonly periodNs = $derived(
    this.view.period ??
      this.streams.flatMap(({ holders }) => holders).find(({ live }) => live)?.requestedPeriodNs ??
      DEFAULT_PERIOD_NS,
  );

  readonly #wanted = $derived(
    resolveWanted(this.view.events ?? this.view.watched ?? this.counters, {
      catalogues: this.catalogues,
      defaults: this.catalogues.filter(({ device }) => this.scope.devices.includes(device)),
      sampling: 'time',
    }),
  );
  readonly #series = $derived(connection.index(LIVE)?.series);
  /** The series of the counters, in their order. */
  readonly tracks = $derived(
    withLimitBands(counterTracks(this.#wanted, this.#series ?? [], this.scope.tile), this.#series ?? []),
  );
  /** The selected counters that have no track, and will get none by waiting. */
  readonly missing = $derived.by(() => {
    const [series, tiles] = [this.#series, this.scope.tile];
    if (!this.view.events || !series) return [];
    const isStopped = this.runningPass < 0 && (this.view.stopped || session.isViewer);
    const situation = { tiles, passes: this.passes, runningPass: isStopped ? ('stopped' as const) : this.runningPass };
    return this.#wanted.flatMap((wanted) => {
      const reason = counterTracks([wanted], series, tiles).length === 0 && whyNoTrack(wanted, situation);
      return reason ? { name: wanted.name, reason } : [];
    });
  });

  readonly leases = $derived(
    topic(leasesTopic).filter(({ device, resource }) => resource === 'counters' && this.#involved.includes(device)),
  );
  /** This user's place in the queue for the counters. */
  readonly queueEntry = $derived(this.leases.find(({ owner, position }) => owner === this.#me && position > 0));
  /** Who was in the way of the last request. */
  readonly obstacles = $derived(obstaclesOf(this.request.error));
  /** Why the counters were taken from this user, or from everyone. */
  readonly stoppedBy = $derived(
    topic(counterStopsTopic).findLast((stop) => this.#involved.includes(stop.device) && this.#bindsMe(stop)),
  );
  /** Whether stopping would end anything, as against watching what others hold. */
  readonly holds = $derived(
    this.streams.some(({ holders }) => holders.some(({ yields }) => yields)) || hasSelection(this.streams, this.#me),
  );

  readonly #selectionKey = $derived(`${this.#involved} ${this.#countersText}`);
  /** The selection that was last seen running as this user's, unless they have asked for something since. */
  #seenRunning = $state<string>();
  /** A user has one selection on a device, so another of their pages or programs can replace this one's. */
  readonly replaced = $derived(
    this.#seenRunning === this.#selectionKey && this.runningPass < 0 && hasSelection(this.streams, this.#me),
  );

  #lastRequest: Promise<unknown> = Promise.resolve();
  /** Whether this page's user asked for its counters, so that it asks again after a disconnection has ended them. */
  #asked = false;

  constructor() {
    super();
    $effect(() => {
      const isOwn = this.view.events && this.runningPass >= 0 && hasSelection(this.streams, this.#me);
      if (isOwn && !this.view.stopped && !this.request.running) {
        this.#seenRunning = this.#selectionKey;
        this.#asked = true;
      }
      if (this.replaced) this.#asked = false;
    });
    $effect(() => {
      if (!this.view.range || this.view.events) this.view.watched = undefined;
      else if (this.catalogue) this.view.watched ??= this.counters;
    });
    $effect(() => {
      if (connection.state === 'open' && this.catalogue && this.mayStream) untrack(() => this.#startIfIdle());
    });
  }

  chooseDevice(device: string): void {
    saveChoice(this.#target, this.view);
    if (this.showsAll && (this.view.events || this.view.stopped)) {
      for (const uuid of this.scope.devices) saveChoice(uuid, this.view);
    }
    Object.assign(this.view, { device, ...savedChoice(device), watched: undefined, show: 'timeline' });
    this.#forgetRequest();
    this.#startIfIdle();
  }

  select(counters: string[]): void {
    const before = this.#involved;
    this.view.events = counters;
    this.#request(nearestPass(this.passes, this.streams), this.queueEntry !== undefined, before);
  }

  setPeriod(periodNs: number): void {
    this.view.period = periodNs;
    if (!this.view.stopped) this.stream();
  }

  stream(
    pass = this.runningPass >= 0 ? this.runningPass : this.view.pass,
    queue = this.queueEntry !== undefined,
  ): void {
    this.#request(pass, queue, this.#involved);
  }

  /** The counters start by themselves when those in their way have gone. */
  joinQueue(): void {
    this.stream(this.view.pass, true);
  }

  leaveQueue(): void {
    const devices = this.#involved;
    this.#send(() => this.#stopOn(devices));
    this.watchOthers();
  }

  /** Drops this page's counters for whatever is being streamed. It takes nothing, so it keeps nobody waiting. */
  watchOthers(): void {
    Object.assign(this.view, { events: undefined, pass: 0, period: undefined });
    this.#forgetRequest();
  }

  /** With `everyone`, other people's streams end too, which frees the counters for an outside profiler. */
  stop(everyone = false): void {
    Object.assign(this.view, { events: this.counters, period: this.periodNs, stopped: true });
    this.#forgetRequest();
    const devices = this.#involved;
    this.#send(() => this.#stopOn(devices, everyone));
  }

  get #target(): string {
    return this.showsAll ? ALL_DEVICES : this.device!.uuid;
  }

  #bindsMe({ owner }: CounterStop): boolean {
    return owner === null || owner === this.#me;
  }

  #forgetRequest(): void {
    this.request.error = undefined;
    this.#seenRunning = undefined;
    this.#asked = false;
  }

  /** The server replaces a selection only on the devices that the new one uses, so the others of `before` are stopped. */
  #request(pass: number, queue: boolean, before: string[]): void {
    Object.assign(this.view, { events: this.counters, pass, stopped: false });
    const input = this.#passInput(pass);
    const unused = without([...before, ...this.#involved], this.#devicesOf(pass));
    this.#seenRunning = undefined;
    this.#asked = true;
    this.#send(async () => {
      if (input) await api.call(startStreaming, { ...input, queue });
      await this.#stopOn(unused);
    });
  }

  async #stopOn(uuids: string[], everyone = false): Promise<void> {
    for (const { uuid } of this.gpus.filter((gpu) => hasCounters(gpu) && uuids.includes(gpu.uuid))) {
      await api.call(stopStreaming, { device: uuid, everyone });
    }
  }

  /** The plan is made for one device, and with all in view each of them runs it. */
  #devicesOf(pass: number): string[] {
    const planned = (this.passes[pass] ?? this.passes.at(0))?.groups.map(({ device }) => device) ?? [];
    return this.showsAll && planned.length > 0 ? this.scope.devices : planned;
  }

  #passInput(pass: number): z.input<typeof startStreaming.input> | undefined {
    const chosen = this.passes[pass] ?? this.passes.at(0);
    return chosen && { device: this.#target, events: chosen.events, periodNs: this.periodNs };
  }

  #startIfIdle(): void {
    const input = this.#passInput(this.view.pass);
    if (!input || this.view.stopped || this.replaced) return;
    const used = this.#devicesOf(this.view.pass);
    const isLeftAlone = (uuid: string): boolean => this.showsAll && !this.#asked && savedChoice(uuid).stopped;
    const counted = this.gpus.filter((gpu) => hasCounters(gpu) && used.includes(gpu.uuid) && !isLeftAlone(gpu.uuid));
    // What nobody selected gives way to anyone who does select something.
    const yields = this.view.events === undefined && !this.#asked;
    // The topic may not have arrived yet, and an empty one would look idle.
    this.#send(async () => {
      const [{ streams, stops }, { leases }] = await Promise.all([api.call(listStreams, {}), api.call(listLeases, {})]);
      for (const { uuid } of counted) {
        if (stops.some((stop) => stop.device === uuid && this.#bindsMe(stop))) continue;
        const holders = streams.flatMap((stream) => (stream.device === uuid ? stream.holders : []));
        const isIdle = holders.every((holder) => holder.yields && !yields);
        const hasLease = leases.some(
          ({ device, resource, owner }) => device === uuid && resource === 'counters' && owner === this.#me,
        );
        if (isIdle || (this.#asked && !hasLease))
          await api.call(startStreaming, { ...input, device: this.showsAll ? uuid : input.device, yields });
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

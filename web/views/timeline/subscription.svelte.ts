import type { ErrorBody } from '../../../shared/base/errors.ts';
import type { Annotations, TimelineIndex, TimeRange } from '../../../shared/model/timeline.ts';
import type { AnnotationChange, ServerMessage } from '../../../shared/protocol/messages.ts';
import type { Update, ViewUpdate } from '../../../shared/protocol/update.ts';
import { connection } from '../../core/connection.svelte.ts';
import { requestsFor, requestsInZoom, type Demand, type LevelRequest } from './requests.ts';
import { mergeAnnotations, overlay, type BucketCache } from './bucket-cache.ts';

interface OpenView {
  id: number;
  request: LevelRequest;
}

let lastViewId = 0;

/** Keeps the server sending what a chart demands, across reconnections. Create it in a component. */
export class Subscription {
  extent = $state.raw<TimeRange>();
  annotations = $state.raw<Annotations>({ spans: [], gaps: [] });
  error = $state.raw<ErrorBody>();
  /** By series. It is replaced whenever any of them changes. */
  caches = $state.raw<Readonly<Record<string, BucketCache | undefined>>>({});

  readonly #source: string;
  readonly #isAnswered = $derived(this.extent !== undefined);
  #views: OpenView[] = [];

  constructor(source: string, demand: () => Demand) {
    this.#source = source;
    const wanted = $derived(JSON.stringify(this.#requestsFor(demand())));
    $effect(() => this.#request(JSON.parse(wanted) as LevelRequest[]));
    $effect(() => {
      const stop = connection.listen((message) => this.#receive(message));
      return () => {
        stop();
        this.#request([]);
      };
    });
  }

  /** The connection may hold one from an earlier chart, but its extent would be out of date. */
  get index(): TimelineIndex | undefined {
    return this.#isAnswered ? connection.index(this.#source) : undefined;
  }

  #requestsFor(demand: Demand): LevelRequest[] {
    if (!demand.zooming || !this.extent) return requestsFor(demand);
    const held = this.#views.map(({ request }) => request);
    return requestsInZoom(held, demand, this.extent.endNs);
  }

  #request(requests: LevelRequest[]): void {
    const before = this.#views;
    this.#views = requests.map(
      (request) =>
        before.find((view) => JSON.stringify(view.request) === JSON.stringify(request)) ?? {
          id: ++lastViewId,
          request,
        },
    );
    for (const view of before) if (!this.#views.includes(view)) connection.send({ type: 'close', id: view.id });
    for (const view of this.#views) if (!before.includes(view)) this.#open(view);
  }

  #open({ id, request: { level, ...view } }: OpenView): void {
    connection.send({ type: 'view', id, source: this.#source, ...view });
  }

  #requestOf(view: number | undefined): LevelRequest | undefined {
    return this.#views.find(({ id }) => id === view)?.request;
  }

  #receive(message: ServerMessage | Update): void {
    if (message.type === 'welcome') for (const view of this.#views) this.#open(view);
    if (message.type === 'update') for (const view of message.views) this.#takeUpdate(view);
    if (message.type === 'annotations') this.#takeAnnotations(message.view, message);
    if (message.type === 'error' && this.#requestOf(message.view)) this.error = message.error;
  }

  #takeUpdate({ id, extent, runs }: ViewUpdate): void {
    const request = this.#requestOf(id);
    if (!request) return;
    if (extent.startNs !== this.extent?.startNs || extent.endNs !== this.extent.endNs) this.extent = extent;
    if (runs.length === 0) return;
    const wanted = this.#views.flatMap((view) => view.request.series);
    const caches = Object.fromEntries(wanted.map((series) => [series, this.caches[series]]));
    for (const { series: position, run } of runs) {
      const series = request.series[position];
      caches[series] = overlay(caches[series], run, request);
    }
    this.caches = caches;
  }

  #takeAnnotations(view: number, change: AnnotationChange): void {
    const request = this.#requestOf(view);
    if (!request) return;
    const oldestNs = request.follow && this.extent ? this.extent.endNs - (request.endNs - request.startNs) : -Infinity;
    this.annotations = mergeAnnotations(this.annotations, change, oldestNs);
    this.error = undefined;
  }
}

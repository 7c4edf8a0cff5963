import type { ErrorBody } from '../../shared/errors.ts';
import type { Annotations, TimelineIndex, TimeRange } from '../../shared/model/timeline.ts';
import type { DataMessage, ServerMessage } from '../../shared/protocol/messages.ts';
import { connection } from '../connection/connection.svelte.ts';
import { requestsFor, type Demand, type LevelRequest } from './requests.ts';
import { mergeAnnotations, overlay, type Trace } from './trace.ts';

let subscriptions = 0;

/** Keeps the server sending what a chart demands, across reconnections. Create it in a component. */
export class Subscription {
  index = $state.raw<TimelineIndex>();
  extent = $state.raw<TimeRange>();
  annotations = $state.raw<Annotations>({ spans: [], gaps: [] });
  error = $state.raw<ErrorBody>();
  /** By series. It is replaced once a round, so that a chart draws once however many series changed. */
  traces = $state.raw<Readonly<Record<string, Trace | undefined>>>({});

  readonly #source: string;
  readonly #prefix = `${++subscriptions}.`;
  #requests: LevelRequest[] = [];
  #arrived: Record<string, Trace> = {};

  constructor(source: string, demand: () => Demand) {
    this.#source = source;
    const wanted = $derived(JSON.stringify(requestsFor(demand())));
    $effect(() => this.#request(JSON.parse(wanted) as LevelRequest[]));
    $effect(() => {
      const stop = connection.listen((message) => this.#receive(message));
      return () => {
        stop();
        this.#request([]);
      };
    });
  }

  #request(requests: LevelRequest[], sent = this.#requests): void {
    this.#requests = requests;
    for (let position = 0; position < Math.max(requests.length, sent.length); position++) {
      const id = this.#prefix + position;
      if (position >= requests.length) connection.send({ type: 'close', id });
      else if (JSON.stringify(requests[position]) !== JSON.stringify(sent[position])) {
        const { level, ...view } = requests[position];
        connection.send({ type: 'view', id, source: this.#source, ...view });
      }
    }
  }

  #receive(message: ServerMessage | DataMessage): void {
    if (message.type === 'welcome') this.#request(this.#requests, []);
    if (message.type === 'error' && message.view?.startsWith(this.#prefix)) this.error = message.error;
    if (message.type === 'index' && message.source === this.#source) this.index = message.index;
    if (message.type === 'buckets' && message.source === this.#source) this.#takeBuckets(message);
    if (message.type === 'annotations' && message.view === `${this.#prefix}0`) this.#takeAnnotations(message);
    if (message.type === 'update' && this.#source in message.extents) this.#endRound(message.extents[this.#source]);
  }

  #takeBuckets(message: DataMessage): void {
    const { series, level } = message;
    const request = this.#requests.find((candidate) => candidate.level === level && candidate.series.includes(series));
    if (request) this.#arrived[series] = overlay(this.#arrived[series] ?? this.traces[series], message, request);
  }

  #takeAnnotations(update: Annotations & { sinceNs: number | null }): void {
    const [{ follow, startNs, endNs }] = this.#requests;
    const oldestNs = follow && this.extent ? this.extent.endNs - (endNs - startNs) : -Infinity;
    this.annotations = mergeAnnotations(this.annotations, update, oldestNs);
    this.error = undefined;
  }

  #endRound(extent: TimeRange): void {
    if (extent.startNs !== this.extent?.startNs || extent.endNs !== this.extent.endNs) this.extent = extent;
    if (Object.keys(this.#arrived).length === 0) return;
    const wanted = this.#requests.flatMap(({ series }) => series);
    this.traces = Object.fromEntries(wanted.map((id) => [id, this.#arrived[id] ?? this.traces[id]]));
    this.#arrived = {};
  }
}

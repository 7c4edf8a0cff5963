import { ZescopeError, errorBody } from '../../shared/errors.ts';
import type { TimelineIndex, TimeRange } from '../../shared/model/timeline.ts';
import { socketLimits, type ViewRequest } from '../../shared/protocol/messages.ts';
import type { Topics } from '../topics.ts';
import type { Round } from './round.ts';
import { View, type Send } from './view.ts';

/** How many updates may be on their way. A socket's buffers would take minutes of them without complaint. */
const CREDIT = 4;

/** One connected page. What it has not been sent is never queued: it is worked out when the page has room for it. */
export class Viewer {
  readonly #send: Send;
  readonly #views = new Map<string, View>();
  readonly #sentIndexes = new Map<string, TimelineIndex>();
  #credit = CREDIT;
  #topicRevision = 0;

  constructor(send: Send) {
    this.#send = send;
  }

  open(request: ViewRequest): void {
    if (!this.#views.has(request.id) && this.#views.size >= socketLimits.views) {
      throw new ZescopeError('limit', `A connection is limited to ${socketLimits.views} views.`);
    }
    if (this.#views.get(request.id)?.request.source !== request.source) this.#sentIndexes.delete(request.source);
    this.#views.set(request.id, new View(request));
  }

  close(id: string): void {
    this.#views.delete(id);
  }

  acknowledge(): void {
    this.#credit = Math.min(CREDIT, this.#credit + 1);
  }

  update(round: Round, topics: Topics): void {
    if (this.#credit === 0) return;
    let due = false;
    const send: Send = (message) => {
      due = true;
      this.#send(message);
    };
    for (const topic of topics.changedSince(this.#topicRevision)) send({ type: 'topic', ...topic });
    this.#topicRevision = topics.revision;

    const extents = new Map<string, TimeRange>();
    for (const [id, view] of this.#views) {
      try {
        const snapshot = round(view.request.source);
        this.#sendIndex(snapshot.name, snapshot.index, send);
        view.update(snapshot, send);
        extents.set(snapshot.name, { startNs: snapshot.index.startNs, endNs: snapshot.index.endNs });
        // The present moves on even when no sample arrives.
        due ||= view.request.follow && snapshot.source.changes !== undefined;
      } catch (error) {
        this.#views.delete(id);
        send({ type: 'error', view: id, error: errorBody(error) });
      }
    }
    if (!due) return;
    this.#credit--;
    this.#send({ type: 'update', extents: Object.fromEntries(extents) });
  }

  #sendIndex(source: string, index: TimelineIndex, send: Send): void {
    const sent = this.#sentIndexes.get(source);
    if (sent?.series === index.series && sent.spanTracks === index.spanTracks) return;
    this.#sentIndexes.set(source, index);
    send({ type: 'index', source, index });
  }
}

import { ZescopeError, errorBody } from '../../../shared/base/errors.ts';
import { socketLimits } from '../../../shared/base/limits.ts';
import type { TimelineIndex } from '../../../shared/model/timeline.ts';
import type { ServerMessage, TopicChoice, ViewRequest } from '../../../shared/protocol/messages.ts';
import { encodeUpdate, type ViewUpdate } from '../../../shared/protocol/update.ts';
import { Backpressure } from './backpressure.ts';
import type { Round } from './round.ts';
import { View } from './view.ts';

const textOf = (message: ServerMessage): string => JSON.stringify(message);

/** What one round has for a viewer. */
interface Outgoing {
  texts: string[];
  views: ViewUpdate<Uint8Array>[];
  runBytes: number;
}

/** One connected page. What it has not been sent is never queued: it is worked out when the page has room for it. */
export class Viewer {
  readonly #send: (data: string | Uint8Array) => void;
  readonly #topics: TopicChoice;
  readonly #backpressure = new Backpressure();
  readonly #views = new Map<number, View>();
  /** By source. */
  readonly #sentIndexes = new Map<string, TimelineIndex>();
  #topicRevision = 0;

  constructor(send: (data: string | Uint8Array) => void, topics: TopicChoice) {
    this.#send = send;
    this.#topics = topics;
  }

  open(request: ViewRequest): void {
    if (this.#views.has(request.id)) {
      throw new ZescopeError('input', `View ${request.id} was open already.`, { fix: 'Give each view a new id.' });
    }
    if (this.#views.size >= socketLimits.views) {
      throw new ZescopeError('limit', `A connection is limited to ${socketLimits.views} views.`);
    }
    this.#views.set(request.id, new View(request));
  }

  close(id: number): void {
    this.#views.delete(id);
  }

  acknowledge(): void {
    this.#backpressure.acknowledge();
  }

  update(round: Round): void {
    if (!this.#backpressure.hasRoom) return;
    const outgoing: Outgoing = { texts: this.#topicMessages(round), views: [], runBytes: 0 };
    for (const view of this.#views.values()) {
      try {
        this.#addView(outgoing, view, round);
      } catch (error) {
        this.close(view.request.id);
        outgoing.texts.push(textOf({ type: 'error', view: view.request.id, error: errorBody(error) }));
      }
    }
    const { texts, views, runBytes } = outgoing;
    if (texts.length === 0 && views.length === 0) return;
    for (const text of texts) this.#send(text);
    const ack = this.#backpressure.count(texts.reduce((bytes, text) => bytes + text.length, runBytes));
    this.#send(encodeUpdate({ ack, views }));
  }

  #topicMessages(round: Round): string[] {
    if (round.topics.revision === this.#topicRevision) return [];
    const changed = round.topics.changedSince(this.#topicRevision);
    this.#topicRevision = round.topics.revision;
    return changed
      .filter(({ name }) => this.#topics === 'all' || this.#topics.includes(name))
      .map(({ name, value }) => round.topicMessage(name, value));
  }

  #addView(outgoing: Outgoing, view: View, round: Round): void {
    const { source } = view.request;
    const snapshot = round.snapshot(source);
    if (!snapshot) return;
    const { index } = snapshot;
    const sent = this.#sentIndexes.get(source);
    if (sent?.series !== index.series || sent.spanTracks !== index.spanTracks) {
      this.#sentIndexes.set(source, index);
      outgoing.texts.push(round.indexMessage(source));
    }
    const change = view.advance(snapshot, round);
    if (!change) return;
    if (change.annotations) outgoing.texts.push(change.annotations);
    outgoing.views.push(change.update);
    outgoing.runBytes += change.bytes;
  }
}

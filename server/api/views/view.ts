import { gridFor, type Grid, type TimeRange } from '../../../shared/model/timeline.ts';
import type { ServerMessage, ViewRequest } from '../../../shared/protocol/messages.ts';
import type { ViewUpdate } from '../../../shared/protocol/update.ts';
import { AnnotationReader } from './annotation-reader.ts';
import { partsOf } from './grid-parts.ts';
import type { Round } from './round.ts';
import type { Snapshot } from './snapshot.ts';

/** A following view is updated as the present enters each bucket, and no live view waits longer than this. */
const MAX_WAIT_NS = 2 ** 28;
/** Series that do not fit wait for the next round, so that a huge view holds up no other, and a page no frame. */
const MAX_BYTES_PER_ROUND = 2 ** 19;

/** How a source stood when something of it was last sent. */
interface Sent {
  revision: number;
  /** Where the view then ended. */
  endNs: number;
}

interface Member {
  id: string;
  position: number;
  sent?: Sent;
  /** What a round that ran out of time left of that. */
  owed: Grid[];
}

export interface ViewChange {
  update: ViewUpdate<Uint8Array>;
  bytes: number;
  /** The message, as JSON. */
  annotations?: string;
}

/** All of a view's spans and gaps, while they are being read. Each slice is kept as the inside of a JSON list. */
interface Reading {
  reader: AnnotationReader;
  spans: string[];
  gaps: string[];
}

/** One viewport of one viewer. It sends everything once, and from then on only what has changed. */
export class View {
  readonly #level: number;
  readonly #bucketNs: number;
  readonly #members: Member[];
  #annotated?: number;
  #reading?: Reading;
  /** The `#tickOf` the last round that sent all there was. */
  #tick = NaN;
  #series: unknown;

  constructor(readonly request: ViewRequest) {
    this.#level = gridFor(request, request.pixels).level;
    this.#bucketNs = 2 ** this.#level;
    this.#members = request.series.map((id, position) => ({ id, position, owed: [] }));
  }

  /** Undefined when it is not the view's turn. */
  advance(snapshot: Snapshot, round: Round): ViewChange | undefined {
    const { index } = snapshot;
    const tick = this.#tickOf(snapshot);
    if (tick === this.#tick && index.series === this.#series) return undefined;
    this.#tick = tick;
    this.#series = index.series;

    const { id, follow, startNs, endNs } = this.request;
    const range = follow ? { startNs: index.endNs - (endNs - startNs), endNs: index.endNs } : { startNs, endNs };
    const change: ViewChange = { update: { id, extent: index, level: this.#level, runs: [] }, bytes: 0 };
    this.#addRuns(change, snapshot, range, round);
    if (this.request.annotations) change.annotations = this.#annotationChange(snapshot, range, round);
    return change;
  }

  /** It goes by the source's clock, so views of one zoom take their turns together and share the work. */
  #tickOf({ source, index, revision }: Snapshot): number {
    if (!source.changes) return revision;
    return Math.floor(index.endNs / Math.min(this.request.follow ? this.#bucketNs : Infinity, MAX_WAIT_NS));
  }

  #addRuns(change: ViewChange, snapshot: Snapshot, range: TimeRange, round: Round): void {
    const sent = { revision: snapshot.revision, endNs: range.endNs };
    for (const [served, member] of this.#members.entries()) {
      const known = snapshot.series(member.id);
      if (!known) continue;
      // A view that only follows has little to do, and its series must move together.
      const mayWait = !member.sent || member.owed.length > 0;
      if (member.owed.length === 0) {
        const grid = this.#gridOf(range, member.sent ? this.#unsent(snapshot, known.tables, member.sent) : range);
        member.sent = sent;
        if (grid) member.owed = known.series.isDerived ? partsOf(grid) : [grid];
      } else this.#tick = NaN;
      while (member.owed.length > 0) {
        if (change.bytes >= MAX_BYTES_PER_ROUND || (mayWait && change.bytes > 0 && round.isOutOfTime())) {
          this.#members.push(...this.#members.splice(0, served));
          this.#tick = NaN;
          return;
        }
        const run = snapshot.run(known.series, member.owed.shift()!);
        change.update.runs.push({ series: member.position, run });
        change.bytes += run.length;
      }
    }
  }

  /** Where some tables have rows that were not there, or not yet in view, when they were last sent. */
  #unsent({ source, revision }: Snapshot, tables: string[], sent: Sent): TimeRange {
    // A recording that is still growing keeps no log of its changes, so it is sent afresh.
    if (!source.changes) return { startNs: revision === sent.revision ? Infinity : -Infinity, endNs: Infinity };
    const { startNs, endNs } = source.changes.rowsChanged(tables, sent.revision);
    const cameIntoView = this.request.follow && endNs > sent.endNs;
    // Rows of the bucket before may have moved on, with the node that the new ones filled.
    return { startNs: Math.min(startNs, cameIntoView ? sent.endNs : Infinity) - this.#bucketNs, endNs };
  }

  /** The buckets of the view that a part of it touches. */
  #gridOf(view: TimeRange, part: TimeRange): Grid | undefined {
    const first = Math.floor(Math.max(view.startNs, part.startNs) / this.#bucketNs);
    const last = Math.floor(Math.min(view.endNs, part.endNs) / this.#bucketNs);
    const length = Math.min(last - first + 1, this.request.pixels + 2);
    return length > 0 ? { level: this.#level, first, length } : undefined;
  }

  #annotationChange(snapshot: Snapshot, range: TimeRange, round: Round): string | undefined {
    if (this.#reading) return this.#readOn(this.#reading, snapshot, round);
    const sentRevision = this.#annotated;
    if (sentRevision === snapshot.revision) return undefined;
    this.#annotated = snapshot.revision;
    const changed = sentRevision === undefined ? undefined : snapshot.source.changes?.annotationsChanged(sentRevision);
    if (changed && changed.startNs > range.endNs) return undefined;

    const stepNs = this.#bucketNs;
    // A short span is merged with others that start in its bucket, which may be the one before it ends.
    const sinceNs = (Math.floor(Math.min(changed?.endNs ?? -Infinity, range.endNs) / stepNs) - 1) * stepNs;
    const endNs = range.endNs + stepNs;
    if (sinceNs <= range.startNs) {
      this.#reading = { reader: new AnnotationReader({ startNs: range.startNs, endNs }, stepNs), spans: [], gaps: [] };
      return this.#readOn(this.#reading, snapshot, round);
    }
    // The margin takes in the whole of any merged span that reaches past `sinceNs`.
    const { spans, gaps } = snapshot.annotations({ startNs: sinceNs - 2 * stepNs, endNs }, stepNs);
    const isReplaced = (annotation: TimeRange): boolean => annotation.endNs >= sinceNs;
    const change = { sinceNs, spans: spans.filter(isReplaced), gaps: gaps.filter(isReplaced) };
    return JSON.stringify({ type: 'annotations', view: this.request.id, ...change } satisfies ServerMessage);
  }

  /** Gives the message once the last slice is read. What has changed meanwhile follows in the next. */
  #readOn({ reader, ...read }: Reading, snapshot: Snapshot, round: Round): string | undefined {
    do {
      const slice = reader.next(snapshot);
      for (const list of ['spans', 'gaps'] as const) {
        if (slice[list].length > 0) read[list].push(JSON.stringify(slice[list]).slice(1, -1));
      }
    } while (!reader.isDone && !round.isOutOfTime());
    if (!reader.isDone || this.#annotated !== snapshot.revision) this.#tick = NaN;
    if (!reader.isDone) return undefined;
    this.#reading = undefined;
    const lists = `"spans":[${read.spans.join()}],"gaps":[${read.gaps.join()}]`;
    return `{"type":"annotations","view":${this.request.id},"sinceNs":null,${lists}}`;
  }
}

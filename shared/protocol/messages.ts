// The WebSocket protocol. Text messages are the JSON below, and binary ones are updates (update.ts).
import * as z from 'zod';
import type { ErrorBody } from '../base/errors.ts';
import { socketLimits } from '../base/limits.ts';
import type { Annotations, TimelineIndex } from '../model/timeline.ts';

export const PROTOCOL_VERSION = 1;
export const SOCKET_PATH = 'api/v1/socket';
/** The source that is not a recording's id. */
export const LIVE = 'live';

const viewId = z.uint32();
const timeNs = z
  .number()
  .min(-(2 ** 63))
  .max(2 ** 63);

export const viewRequest = z
  .object({
    type: z.literal('view'),
    /** A view never changes, so that there is no doubt which request an update answers. */
    id: viewId,
    source: z.string().max(256),
    /** May be empty, to get only the index, spans and gaps. */
    series: z.array(z.string()).max(socketLimits.seriesPerView),
    startNs: timeNs,
    endNs: timeNs,
    pixels: z.int().min(1).max(socketLimits.pixels),
    /** Keeps the range's length and moves its end to the present. */
    follow: z.boolean().default(false),
    /** Whether to send its spans and gaps. */
    annotations: z.boolean().default(true),
  })
  .refine((view) => view.endNs > view.startNs, 'endNs must be after startNs');
export type ViewRequest = z.infer<typeof viewRequest>;

/** The names of the topics that a client wants. */
const topicChoice = z.union([z.literal('all'), z.array(z.string().max(64)).max(64)]);
export type TopicChoice = z.infer<typeof topicChoice>;

/** Any viewer may send these. Whatever changes anything goes over HTTP. */
export const clientMessage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('hello'), version: z.int(), topics: topicChoice.default([]) }),
  viewRequest,
  z.object({ type: z.literal('close'), id: viewId }),
  /** Answers an update that asked for it. A viewer that stops answering is soon sent nothing more. */
  z.object({ type: z.literal('ack') }),
  /** Asks for a sign of life. A browser cannot send or see the WebSocket's own pings. */
  z.object({ type: z.literal('ping') }),
]);
export type ClientMessage = z.infer<typeof clientMessage>;

export type ServerMessage =
  | { type: 'welcome'; version: number }
  | { type: 'pong' }
  /** The whole current value of some shared state, sent after `welcome` and whenever it changes. */
  | { type: 'topic'; name: string; value: unknown }
  /** Sent before the connection's first data from a source, and whenever the source gains series or tracks. */
  | { type: 'index'; source: string; index: TimelineIndex }
  | ({ type: 'annotations'; view: number } & AnnotationChange)
  | { type: 'error'; view?: number; error: ErrorBody };

/** Replaces a view's spans and gaps that end at or after `sinceNs`; all of them when it is null. */
export interface AnnotationChange extends Annotations {
  sinceNs: number | null;
}

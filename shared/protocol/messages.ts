// The WebSocket protocol. Text messages are the JSON below; binary ones are frames (frame.ts) holding a `DataMessage`.
import * as z from 'zod';
import type { Role } from '../api/endpoint.ts';
import type { ErrorBody } from '../errors.ts';
import type { Annotations, Grid, TimelineIndex, TimeRange } from '../model/timeline.ts';

export const PROTOCOL_VERSION = 1;
export const SOCKET_PATH = 'api/v1/socket';
/** The source that is not a recording's id. */
export const LIVE = 'live';

export const socketLimits = {
  connections: 1000,
  views: 16,
  seriesPerView: 256,
  pixels: 16_384,
  messageBytes: 256 * 1024,
} as const;

const viewId = z.string().max(64);

export const viewRequest = z
  .object({
    /** Opens the view with this id, or replaces it. */
    type: z.literal('view'),
    id: viewId,
    source: z.string().max(256),
    /** May be empty, to get only the index, spans and gaps. */
    series: z.array(z.string()).max(socketLimits.seriesPerView),
    startNs: z.number(),
    endNs: z.number(),
    pixels: z.int().min(1).max(socketLimits.pixels),
    /** Keeps the range's length and moves its end to the present. */
    follow: z.boolean(),
  })
  .refine((view) => view.endNs > view.startNs, 'endNs must be after startNs');
export type ViewRequest = z.infer<typeof viewRequest>;

export const clientMessage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('hello'), version: z.int() }),
  viewRequest,
  z.object({ type: z.literal('close'), id: viewId }),
  /** Answers one `update`. A viewer that does not answer is sent nothing more until it does. */
  z.object({ type: z.literal('ack') }),
]);
export type ClientMessage = z.infer<typeof clientMessage>;

/** The least role that may send each. Whatever changes anything goes over HTTP. */
export const messageRoles: Record<ClientMessage['type'], Role> = {
  hello: 'viewer',
  view: 'viewer',
  close: 'viewer',
  ack: 'viewer',
};

export type ServerMessage =
  | { type: 'welcome'; version: number }
  /** The whole current value of some shared state, sent after `welcome` and whenever it changes. */
  | { type: 'topic'; name: string; value: unknown }
  /** Sent before a view's first data, and when the source gains series or tracks. */
  | { type: 'index'; source: string; index: TimelineIndex }
  /** Replaces the view's spans and gaps that end at or after `sinceNs`; all of them when it is null. */
  | ({ type: 'annotations'; view: string; sinceNs: number | null } & Annotations)
  /** Ends a round of messages, with the extent of each viewed source. The live one ends at the present. */
  | { type: 'update'; extents: Record<string, TimeRange> }
  | { type: 'error'; view?: string; error: ErrorBody };

/**
 * The buckets of one series, to be laid over those already held for its level: a following view gets only the ones
 * that changed. It names no view, so that viewers share one encoding. Empty buckets are NaN.
 */
export interface DataMessage extends Grid {
  type: 'buckets';
  source: string;
  series: string;
  /** Float32 unless that would round an integer or overflow. For flags, `max` is the OR. */
  min: Float32Array | Float64Array;
  max: Float32Array | Float64Array;
  /** The arithmetic mean for summed series, the time-weighted mean for others. */
  mean: Float32Array | Float64Array;
  /** For summed series: the sum per second of sampled time. */
  perSecond?: Float32Array;
}

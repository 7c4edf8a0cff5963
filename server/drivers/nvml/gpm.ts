import { randomUUID } from 'node:crypto';
import { ZescopeError, messageOf } from '../../../shared/base/errors.ts';
import { columnOf } from '../../../shared/counters/catalogue.ts';
import type { Missing } from '../../../shared/model/reading.ts';
import type { Table } from '../../../shared/model/series.ts';
import type { Sink } from '../../../shared/model/sink.ts';
import type { App, Service } from '../../app/app.ts';
import { nowNs } from '../../system/clock.ts';
import type { Outage } from '../../devices/host.ts';
import type { CounterBackend, Listing, RunningStream, StreamRequest } from '../../counters/backend.ts';
import { feed } from '../../live/feed.ts';
import { Mutex } from '../../system/mutex.ts';
import { appendRows, clockNs, numberOrNaN } from '../../telemetry/batches.ts';
import { Channel, type Row } from '../../telemetry/channel.ts';
import { drainHost } from '../../telemetry/backend.ts';
import { explainMissing } from '../../telemetry/reasons.ts';
import { defaultTimeouts } from '../../telemetry/sampler.ts';
import { GPM_GROUP, gpmListing, gpmMetrics } from './gpm-metrics.ts';
import { NvmlBackend } from './backend.ts';

/** The counters behind GPM refresh every 100 ms, and NVIDIA asks for samples further apart than that. */
const MIN_PERIOD_MS = 200;
const COLLECT_MS = 200;

const columnReaders = gpmMetrics.map(
  ({ name }) =>
    (row: Row) =>
      numberOrNaN(row.sensors[0][name]),
);

interface Stream {
  request: StreamRequest;
  table: Table;
  channel: Channel;
  problem?: Missing;
}

/** GPM as a metric group. It has a host of its own, which runs only while there are streams. */
class GpmBackend implements CounterBackend {
  readonly #nvml: NvmlBackend;
  readonly #sink: Sink;
  readonly #streams = new Set<Stream>();
  readonly #mutex = new Mutex();
  #timer?: NodeJS.Timeout;
  #down = false;

  constructor(app: App) {
    this.#sink = app.get(feed).sink;
    this.#nvml = new NvmlBackend(app, 'The GPM host');
    this.#nvml.host.on('down', ({ message }) => {
      this.#down = true;
      for (const stream of this.#streams) this.#report(stream, { reason: 'failed', message });
    });
    this.#nvml.host.on('restarted', (outage) => void this.#mutex.run(() => this.#resume(outage)));
  }

  catalogue(): Promise<Listing> {
    return Promise.resolve(gpmListing);
  }

  start(request: StreamRequest): Promise<RunningStream> {
    return this.#mutex.run(async () => {
      const { uuid: device, name: deviceName } = request.device;
      const channel = await this.#poll(request).catch(async (error: unknown) => {
        await this.#stopIfIdle();
        throw error;
      });
      const periodNs = channel.poll.periodMs * 1e6;
      const origin = { device, deviceName, tile: null, kind: 'counters', provenance: 'measured' } as const;
      const stream = {
        request,
        channel,
        table: { ...origin, group: GPM_GROUP, periodNs, columns: gpmMetrics.map(columnOf) },
      };
      this.#sink.declare(stream.table);
      this.#streams.add(stream);
      const flush = (): Promise<void> => this.#mutex.run(() => this.#drain());
      this.#timer ??= setInterval(() => void flush(), COLLECT_MS);
      return { periodNs, alignment: 'exact', flush, stop: () => this.#mutex.run(() => this.#stop(stream)) };
    });
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    await this.#mutex.run(() => this.#nvml.host.close());
  }

  async #poll({ device, periodNs }: StreamRequest): Promise<Channel> {
    const { cards } = await this.#nvml.open();
    const card = cards.findIndex(({ uuid }) => uuid === device.uuid);
    const sensor = cards[card]?.sensors.findIndex(({ kind }) => kind === 'gpm') ?? -1;
    if (sensor < 0) throw new ZescopeError('environment', `NVML offers no GPM on ${device.name}.`);
    const periodMs = Math.max(MIN_PERIOD_MS, Math.round(periodNs / 1e6));
    const poll = { id: randomUUID(), card, sensors: [sensor], periodMs };
    await this.#nvml.host.call('start', { polls: [poll], stuckMs: defaultTimeouts.stuckMs });
    return new Channel(cards[card], poll);
  }

  async #drain(): Promise<void> {
    if (this.#down || this.#streams.size === 0) return;
    const drained = await drainHost(this.#nvml.host);
    for (const stream of this.#streams) {
      const news = drained?.[stream.channel.poll.id];
      const rows = news ? stream.channel.accept(news) : [];
      if (rows.length === 0) continue;
      appendRows(
        this.#sink,
        stream.table,
        rows,
        columnReaders.map((read) => rows.map(read)),
      );
      const works = columnReaders.some((read) => !Number.isNaN(read(rows[rows.length - 1])));
      this.#report(stream, works ? undefined : explainMissing(stream.channel.problems[0]));
    }
  }

  async #resume({ sinceNs, message }: Outage): Promise<void> {
    this.#down = false;
    for (const stream of this.#streams) {
      const { device, tile, group, kind } = stream.table;
      const startNs = stream.channel.latest ? clockNs(stream.channel.latest.endNs) : sinceNs;
      try {
        stream.channel = await this.#poll(stream.request);
      } catch (error) {
        this.#report(stream, { reason: 'failed', message: messageOf(error) });
      }
      this.#sink.gap({ device, tile, group, kind, startNs, endNs: nowNs(), reason: 'restart', message });
    }
  }

  async #stop(stream: Stream): Promise<void> {
    await this.#drain();
    if (!this.#streams.delete(stream)) return;
    // A host that has died has stopped it too.
    if (!this.#down) await this.#nvml.host.call('stop', stream.channel.poll.id).catch(() => {});
    await this.#stopIfIdle();
  }

  async #stopIfIdle(): Promise<void> {
    if (this.#streams.size > 0) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
    await this.#nvml.host.stop();
  }

  #report(stream: Stream, problem: Missing | undefined): void {
    if (stream.problem?.message === problem?.message) return;
    stream.problem = problem;
    stream.request.onProblem(problem);
  }
}

export const gpmBackend: Service<CounterBackend> = (app) => new GpmBackend(app);

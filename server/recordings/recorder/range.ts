import { ZescopeError } from '../../../shared/base/errors.ts';
import { recordingLimits } from '../../../shared/base/limits.ts';
import { deliver, forwardingSink, keepable, type Sink, type SinkMessage } from '../../../shared/model/sink.ts';
import type { TimeRange } from '../../../shared/model/timeline.ts';
import type { About } from '../../../shared/recordings/recording.ts';
import type { App } from '../../app/app.ts';
import { counters } from '../../counters/counters.ts';
import { deviceRegistry } from '../../devices/registry.ts';
import { feed } from '../../live/feed.ts';
import { liveTimeline } from '../../live/live.ts';
import { WorkerSink } from '../../storage/worker-sink.ts';
import { replaceFile } from '../../system/atomic-write.ts';
import { nowNs } from '../../system/clock.ts';
import { takingTurns } from '../../system/turns.ts';
import { telemetry } from '../../telemetry/telemetry.ts';
import { createRecording } from '../file/create.ts';
import { closeRecording, releaseAll, type LiveRecording } from './live-recording.ts';
import { selecting } from './selection.ts';
import { cuttingEpisodes, within, type Stretch } from './window.ts';

export type RangeAbout = Pick<About, 'name' | 'owner' | 'watched'>;

/** Days of history take seconds to copy, so viewers and recorders are served in between. */
async function copy(messages: Generator<SinkMessage, number>, sink: Sink, worker: WorkerSink): Promise<number> {
  const giveWay = takingTurns();
  let empty = true;
  for (let next = messages.next(); ; next = messages.next()) {
    if (next.done && empty) throw new ZescopeError('input', 'The live timeline holds nothing in that range.');
    if (next.done) return next.value;
    empty &&= !['append', 'span', 'spans'].includes(next.value.method);
    deliver(sink, next.value);
    await worker.caughtUp();
    await giveWay();
  }
}

/** Writes what the live timeline holds of a range of its axis. `onRead` is called before any later row can arrive. */
export async function writeRange(
  app: App,
  file: string,
  { name, ...about }: RangeAbout & Partial<Pick<About, 'state'>>,
  range: TimeRange,
  onRead?: () => void,
): Promise<void> {
  const { devices } = await app.get(deviceRegistry).list();
  const live = app.get(liveTimeline);
  const window = { startNs: BigInt(Math.round(range.startNs)), endNs: BigInt(Math.round(range.endNs)) };
  const zeroNs = BigInt(Math.round(Math.max(range.startNs, live.index().startNs)));

  // Compressing, and adding up a trace, are left to another thread.
  async function write(draft: string): Promise<void> {
    const messages = live.messages(range);
    onRead?.();
    await createRecording(draft, {
      ...about,
      name: name.slice(0, recordingLimits.nameCharacters),
      devices,
      kind: 'range',
    });
    const worker = new WorkerSink(draft, { zeroNs, isPast: true });
    const resolutionNs = await copy(messages, cuttingEpisodes(window, worker.sink), worker).catch(
      async (error: unknown) => {
        await worker.close();
        throw error;
      },
    );
    const failure = (await worker.close()) ?? closeRecording(draft, { resolutionNs });
    if (failure) throw failure;
  }
  await live.withoutPruning(() => replaceFile(file, write, { ownerOnly: true }));
}

/** Records a stretch of the feed's clock that has begun: its past at once, and the rest as it comes. */
export async function recordStretch(
  app: App,
  file: string,
  about: RangeAbout,
  stretch: Stretch,
): Promise<LiveRecording> {
  const live = app.get(liveTimeline);
  const early: SinkMessage[] = [];
  let pass = (message: SinkMessage): void => void early.push(keepable(message));
  const releases = [app.get(feed).watch()];
  const follow = (): void => {
    const sink = within(
      stretch,
      forwardingSink((message) => pass(message)),
    );
    releases.push(app.get(feed).subscribe(selecting(sink, {})));
  };
  const range = { startNs: live.place(stretch.startNs), endNs: live.place(stretch.endNs) };
  await writeRange(app, file, { ...about, state: 'recording' }, range, follow).catch(async (error: unknown) => {
    await releaseAll(app, releases);
    throw error;
  });

  let stop!: () => void;
  const stopping = new Promise<void>((resolve) => (stop = resolve));
  const worker = new WorkerSink(file, { onFailure: stop });
  pass = (message) => deliver(worker.sink, message);
  early.splice(0).forEach(pass);
  const timer = setTimeout(stop, Math.max(0, Number(stretch.endNs - nowNs()) / 1e6));
  const ended = stopping.then(async () => {
    clearTimeout(timer);
    await releaseAll(app, [() => app.get(counters).flush(), () => app.get(telemetry).flush(), ...releases]);
    const failure = await worker.close();
    const unsaved = closeRecording(
      file,
      failure ? { state: 'interrupted', warnings: [failure.message] } : { state: 'complete' },
    );
    return failure ?? unsaved;
  });
  return { ended, stop: () => (stop(), ended), addLaunches: () => Promise.resolve(false) };
}

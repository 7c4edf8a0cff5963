import type { RecordRequest } from '../../shared/api/recordings.ts';
import { ZescopeError, errorBody } from '../../shared/errors.ts';
import type { Device } from '../../shared/model/device.ts';
import { findDevice } from '../../shared/model/find-device.ts';
import type { About } from '../../shared/recordings/recording.ts';
import type { App } from '../app.ts';
import { nowNs } from '../clock.ts';
import { deviceRegistry } from '../devices/registry.ts';
import { counters } from '../metrics/counters.ts';
import { WorkerSink } from '../storage/worker-sink.ts';
import { telemetry } from '../telemetry/telemetry.ts';
import { feed } from '../timeline/feed.ts';
import { createRecording } from './file/create.ts';
import { RecordingFile } from './file/recording-file.ts';
import { selecting, type Selection } from './selection.ts';

export interface LiveRecording {
  /** Resolves when the file is closed: after `stop`, at the end of the duration, or with why it could not go on. */
  ended: Promise<ZescopeError | undefined>;
  stop: () => Promise<ZescopeError | undefined>;
}

type Release = () => void | Promise<void>;

async function releaseAll(app: App, releases: Release[]): Promise<void> {
  for (const release of releases) {
    try {
      await release();
    } catch (error) {
      app.log.warn({ err: error }, 'A source of a recording failed to stop');
    }
  }
}

async function devicesFor(app: App, { device, events }: RecordRequest): Promise<Device[]> {
  const { devices } = await app.get(deviceRegistry).list();
  if (device !== undefined && device !== 'all')
    return [findDevice(devices, device, events?.length === 0 ? 'telemetry' : undefined)];
  // With no counters and no live view to follow, telemetry is all that there would be.
  if (events?.length === 0) findDevice(devices, undefined, 'telemetry');
  return devices;
}

/** Starts sampling what was asked for, adding to `releases` the ways to stop it. */
async function openSources(
  app: App,
  request: RecordRequest & { owner: string },
  releases: Release[],
): Promise<Selection['counters']> {
  const { events, device = 'all', periodNs, owner } = request;
  releases.push(app.get(feed).watch(), await app.get(telemetry).sample());
  if (!events?.length) return events && new Map();
  const subscription = await app.get(counters).subscribe({ events, device, periodNs, owner, purpose: 'a recording' });
  releases.unshift(() => subscription.release());
  return subscription.tables;
}

/** Notes how a recording ended. On a full disk even that may fail, and the file then reads as interrupted. */
export function closeRecording(file: string, change: Partial<About>): ZescopeError | undefined {
  try {
    RecordingFile.use(file, (recording) => recording.update(change), { writable: true });
    return undefined;
  } catch (error) {
    return ZescopeError.from(errorBody(error));
  }
}

/** Writes the live feed to a file at full rate. A file that is there stays until sampling has started. */
export async function recordLive(
  app: App,
  file: string,
  request: RecordRequest & { name: string; owner: string },
): Promise<LiveRecording> {
  const { name, owner, command, durationNs } = request;
  const devices = await devicesFor(app, request);
  const releases: Release[] = [];
  let selection: Selection;
  try {
    selection = {
      counters: await openSources(app, request, releases),
      device: devices.length === 1 ? devices[0].uuid : undefined,
    };
    await createRecording(file, { name, owner, command, devices, kind: 'live', state: 'recording' });
  } catch (error) {
    await releaseAll(app, releases);
    throw error;
  }

  let stop!: () => void;
  const stopping = new Promise<void>((resolve) => (stop = resolve));
  const worker = new WorkerSink(file, { zeroNs: nowNs(), onFailure: () => stop() });
  const unsubscribe = app.get(feed).subscribe(selecting(worker.sink, selection));
  const timer = durationNs === undefined ? undefined : setTimeout(stop, durationNs / 1e6);
  const ended = stopping.then(async () => {
    clearTimeout(timer);
    // Sources give up their last rows as they stop.
    await releaseAll(app, [() => app.get(telemetry).flush(), ...releases, unsubscribe]);
    const failure = await worker.close();
    const unsaved = closeRecording(
      file,
      failure ? { state: 'interrupted', warnings: [failure.message] } : { state: 'complete' },
    );
    return failure ?? unsaved;
  });
  return {
    ended,
    stop() {
      stop();
      return ended;
    },
  };
}

import { setTimeout as sleep } from 'node:timers/promises';
import type { RecordRequest } from '../../../shared/api/recordings.ts';
import type { LaunchBatch } from '../../../shared/api/tracing.ts';
import { ZescopeError, errorBody } from '../../../shared/base/errors.ts';
import type { StallTable } from '../../../shared/counters/stalls.ts';
import type { Device } from '../../../shared/model/device.ts';
import { findDevice } from '../../../shared/model/find-device.ts';
import type { Sink } from '../../../shared/model/sink.ts';
import type { About } from '../../../shared/recordings/recording.ts';
import type { App } from '../../app/app.ts';
import { nowNs } from '../../system/clock.ts';
import { deviceRegistry } from '../../devices/registry.ts';
import { counters } from '../../counters/counters.ts';
import { Stalls, stalls } from '../../counters/stalls.ts';
import { WorkerSink } from '../../storage/worker-sink.ts';
import { telemetry } from '../../telemetry/telemetry.ts';
import { feed } from '../../live/feed.ts';
import { openIntake, type Intake } from '../../tracing/intake.ts';
import { createRecording } from '../file/create.ts';
import { RecordingFile } from '../file/recording-file.ts';
import { withOwnTrace } from './own-trace.ts';
import { selecting, type Selection } from './selection.ts';
import { cuttingEpisodes, within } from './window.ts';

const MAX_WAIT_MS = 2000;
const FAST_PERIOD_NS = 100_000;

export interface LiveRecording {
  /** Resolves when the file is closed: after `stop`, at the end of the duration, or with why it could not go on. */
  ended: Promise<ZescopeError | undefined>;
  stop: () => Promise<ZescopeError | undefined>;
  /** Takes a traced program's launches. Resolves to false if it is not traced, or has ended. */
  addLaunches: (batch: LaunchBatch) => Promise<boolean>;
}

/** What is known of a recording's program once it has ended. */
export type ProgramEnd = Partial<Pick<About, 'exitCode' | 'ranNs' | 'trace' | 'warnings' | 'watched'>>;

type Release = () => void | Promise<void>;

export async function releaseAll(app: App, releases: Release[]): Promise<void> {
  for (const release of releases) {
    try {
      await release();
    } catch (error) {
      app.log.warn({ err: error }, 'A source of a recording failed to stop');
    }
  }
}

const namesOneDevice = (device?: string): boolean => device !== undefined && device !== 'all';

async function devicesFor(app: App, { device, events, trace }: RecordRequest): Promise<Device[]> {
  const { devices } = await app.get(deviceRegistry).list();
  // With no counters, no launches and no live view to follow, telemetry is all that there would be.
  const needs = events?.length === 0 && !trace ? 'telemetry' : undefined;
  if (namesOneDevice(device)) return [findDevice(devices, device, needs)];
  if (needs) findDevice(devices, undefined, needs);
  return devices;
}

/** Starts sampling what was asked for, adding to `releases` the ways to stop it. */
async function openSources(
  app: App,
  request: RecordRequest & { owner: string },
  releases: Release[],
): Promise<{ tables: Selection['counters']; intake?: Intake }> {
  const { events, device = 'all', periodNs, owner, trace } = request;
  releases.push(() => app.get(telemetry).flush(), app.get(feed).watch(), await app.get(telemetry).sample());
  const intake = trace && (await openIntake(app, { events: trace === 'per-kernel' ? events : [], device, owner }));
  if (intake) releases.unshift(intake.close);
  if (trace === 'per-kernel') return { tables: intake?.tables, intake };
  // It keeps whatever others stream, and those streams go on.
  if (!events) releases.unshift(() => app.get(counters).flush());
  if (!events?.length) return { tables: events && new Map(), intake };
  const subscription = await app.get(counters).subscribe({ events, device, periodNs, owner, purpose: 'a recording' });
  releases.unshift(() => subscription.release());
  return { tables: subscription.tables, intake };
}

/** A program's energy, and its last kernels' counters, are whole only with the samples that follow its end. */
async function awaitLastSamples(app: App, { trace, periodNs }: RecordRequest): Promise<void> {
  const periodMs = trace === 'sampled' ? Math.min(Math.ceil(periodNs / 1e6) + 1, MAX_WAIT_MS) : 0;
  await Promise.all([app.get(telemetry).reach(nowNs()), sleep(periodMs)]);
}

export function noteEnd(recording: RecordingFile, change: Partial<About>): void {
  recording.update({ ...change, warnings: [...(change.warnings ?? []), ...recording.about().warnings] });
}

/** Notes how a recording ended. On a full disk even that may fail, and the file then reads as interrupted. */
export function closeRecording(
  file: string,
  change: Partial<About>,
  sampled: StallTable[] = [],
): ZescopeError | undefined {
  const close = (recording: RecordingFile): void => {
    noteEnd(recording, change);
    if (sampled.length > 0) recording.keepStalls(sampled);
  };
  try {
    RecordingFile.use(file, close, { writable: true });
    return undefined;
  } catch (error) {
    return ZescopeError.from(errorBody(error));
  }
}

/** Gathers stall samples until the returned function is called, which gives them. */
function gatherStalls(app: App, devices: Device[]): () => StallTable[] {
  const [own, { followers }] = [new Stalls(), app.get(stalls)];
  followers.add(own);
  return () => {
    followers.delete(own);
    return devices.map((device) => own.table(device, null, Infinity)).filter(({ rows }) => rows.length > 0);
  };
}

function notingTables(sink: Sink, filled: Set<string>): Sink {
  return {
    ...sink,
    append(batch) {
      filled.add(batch.table);
      sink.append(batch);
    },
  };
}

function silenceOf({ counters }: Selection, filled: Set<string>): string[] {
  if (!counters?.size || [...counters.keys()].some((table) => filled.has(table))) return [];
  return ['The counters gave no row in this time. A stream’s first row takes two sampling periods.'];
}

/** Writes the live feed to a file at full rate. A file that is there becomes `NAME.old` once sampling has started. */
export async function recordLive(
  app: App,
  file: string,
  request: RecordRequest & { name: string; owner: string },
): Promise<LiveRecording> {
  const { name, owner, command, durationNs, watched } = request;
  const devices = await devicesFor(app, request);
  const releases: Release[] = [];
  const selection: Selection = { device: namesOneDevice(request.device) ? devices[0].uuid : undefined };
  let intake: Intake | undefined;
  try {
    ({ tables: selection.counters, intake } = await openSources(app, request, releases));
    const about = { name, owner, command, watched, devices, kind: 'live', state: 'recording' } as const;
    const fast = Boolean(selection.counters?.size) && request.periodNs <= FAST_PERIOD_NS;
    await createRecording(file, about, undefined, { fast, keepOld: true });
  } catch (error) {
    await releaseAll(app, releases);
    throw error;
  }

  let stop!: () => void;
  const stopping = new Promise<void>((resolve) => (stop = resolve));
  const worker = new WorkerSink(file, { isTrace: Boolean(intake), onFailure: () => stop() });
  // Otherwise it would compete with the first quarter of a second of a program whose calls are timed.
  if (command && request.trace) await worker.started;
  const zeroNs = nowNs();
  worker.setZero(zeroNs);
  const filled = new Set<string>();
  const whole = notingTables(worker.sink, filled);
  const sink = durationNs
    ? within({ startNs: zeroNs, endNs: zeroNs + BigInt(Math.round(durationNs)) }, whole)
    : cuttingEpisodes({ startNs: zeroNs }, whole);
  let isAdding = false;
  const selected = selecting(sink, selection);
  const unsubscribe = app.get(feed).subscribe(intake ? withOwnTrace(selected, () => isAdding) : selected);
  const takeStalls = request.trace && gatherStalls(app, devices);
  const timer = durationNs === undefined ? undefined : setTimeout(stop, durationNs / 1e6);
  const ended = stopping.then(async () => {
    clearTimeout(timer);
    intake = undefined;
    if (command) await releaseAll(app, [() => awaitLastSamples(app, request)]);
    // Sources give up their last rows as they stop. The counters go first, since they make rows fastest.
    await releaseAll(app, [...releases, unsubscribe]);
    const failure = await worker.close();
    const warnings = request.trace === 'per-kernel' ? [] : silenceOf(selection, filled);
    const unsaved = closeRecording(
      file,
      failure ? { state: 'interrupted', warnings: [failure.message] } : { state: 'complete', warnings },
      takeStalls?.(),
    );
    return failure ?? unsaved;
  });
  return {
    ended,
    stop() {
      stop();
      return ended;
    },
    async addLaunches(batch) {
      if (!intake) return false;
      try {
        isAdding = true;
        intake.add(batch);
      } finally {
        isAdding = false;
      }
      await worker.caughtUp();
      return true;
    },
  };
}

import type { User } from '../../../shared/protocol/endpoint.ts';
import type { RecordRequest } from '../../../shared/api/recordings.ts';
import type { LaunchBatch, LaunchReceipt, TracedModule } from '../../../shared/api/tracing.ts';
import { ZescopeError } from '../../../shared/base/errors.ts';
import { recordingLimits } from '../../../shared/base/limits.ts';
import type { TimeRange } from '../../../shared/model/timeline.ts';
import type { RecordingInfo } from '../../../shared/recordings/recording.ts';
import type { App, Service } from '../../app/app.ts';
import { checkOwner } from '../../app/users.ts';
import { counters } from '../../counters/counters.ts';
import { telemetry } from '../../telemetry/telemetry.ts';
import { takingTurns } from '../../system/turns.ts';
import { RecordingFile } from '../file/recording-file.ts';
import { library, type Library } from '../library.ts';
import { noteEnd, recordLive, type LiveRecording, type ProgramEnd } from './live-recording.ts';
import { recordStretch, writeRange, type RangeAbout } from './range.ts';
import type { Stretch } from './window.ts';

const ABANDONED = 'The zescope that started it went away, so the recording was stopped.';

const NOT_TRACED = 'No program is being traced into that recording.';

function timeName(what: string): string {
  return `${what} ${new Date().toLocaleString('sv')}`;
}

/** Records live data into the library. */
class Recorder {
  readonly #app: App;
  readonly #library: Library;
  readonly #running = new Map<string, Promise<LiveRecording>>();
  /** Of those that count towards the limits, which an alert's do not. */
  readonly #owners = new WeakMap<Promise<LiveRecording>, string>();
  /** For each attended or traced recording. Without them, a killed command would hold the counters for good. */
  readonly #attended = new Map<
    string,
    { owner: string; isTraced: boolean; watchdog: NodeJS.Timeout; paused?: boolean }
  >();

  constructor(app: App) {
    this.#app = app;
    this.#library = app.get(library);
  }

  async start(
    { name = timeName('Recording'), attended, ...request }: RecordRequest,
    owner: string,
  ): Promise<RecordingInfo> {
    this.#checkRoom(owner);
    const followsLive = !request.events && !request.command;
    const id = await this.#begin({ name, owner, followsLive }, (file) => {
      const starting = recordLive(this.#app, file, { ...request, name, owner });
      this.#owners.set(starting, owner);
      return starting;
    });
    const isTraced = request.trace !== undefined;
    if ((attended || isTraced) && this.#running.has(id)) {
      const watchdog = setTimeout(() => this.#abandon(id), recordingLimits.silenceMs);
      this.#attended.set(id, { owner, isTraced, watchdog });
    }
    return this.#library.info(id);
  }

  /** For an alert, outside the limit on recordings at once. It gives the id as soon as the past is saved. */
  startStretch(about: RangeAbout, stretch: Stretch): Promise<string> {
    return this.#begin(about, (file) => recordStretch(this.#app, file, about, stretch));
  }

  #checkRoom(owner: string): void {
    const { atOnce, atOnceEach } = recordingLimits;
    const owners = [...this.#running.values()].flatMap((recording) => this.#owners.get(recording) ?? []);
    if (owners.filter((name) => name === owner).length >= atOnceEach) {
      throw new ZescopeError('limit', `You have ${atOnceEach} recordings under way, which is the limit for one user.`, {
        fix: 'Stop one first.',
      });
    }
    if (owners.length >= atOnce) {
      throw new ZescopeError('limit', `${atOnce} recordings are being written, which is the limit.`);
    }
  }

  async #begin(
    { name, owner, followsLive = false }: RangeAbout & { followsLive?: boolean },
    record: (file: string) => Promise<LiveRecording>,
  ): Promise<string> {
    const { id, file } = this.#library.reserve();
    const starting = record(file);
    this.#running.set(id, starting);
    const { ended } = await starting.catch((error: unknown) => {
      this.#running.delete(id);
      throw error;
    });
    this.#library.began({ id, name, owner, followsLive, startedMs: Date.now() });
    void ended.then((failure) => {
      clearTimeout(this.#attended.get(id)?.watchdog);
      this.#attended.delete(id);
      if (failure) this.#app.log.error({ id }, failure.message);
      this.#running.delete(id);
      this.#library.ended(id, failure?.message);
    });
    return id;
  }

  async stop(id: string, end: ProgramEnd = {}): Promise<RecordingInfo> {
    await (await this.#running.get(id))?.stop();
    if (Object.values(end).some((value) => value !== undefined)) {
      // On a full disk, the caller must still get what was recorded.
      await this.#library
        .change(id, (recording) => noteEnd(recording, end))
        .catch((err: unknown) => this.#app.log.error({ err, id }, 'The end of a recording was not noted'));
    }
    return this.#library.info(id);
  }

  /** Notes that whoever attends a recording is still there. */
  hearOf(id: string, user: User): void {
    const attended = this.#attended.get(id);
    if (!attended) return;
    checkOwner(attended.owner, user);
    attended.watchdog.refresh();
  }

  async addLaunches(id: string, batch: LaunchBatch, user: User): Promise<LaunchReceipt> {
    const trace = this.#attended.get(id);
    if (!trace?.isTraced) return { recording: false };
    this.hearOf(id, user);
    const recording = await (await this.#running.get(id)!).addLaunches(batch);
    const { paused } = trace;
    trace.paused = undefined;
    this.#library.notePaused(id, paused ?? batch.paused);
    return { recording, paused };
  }

  /** The command that runs the program hears of it in the answer to its next batch. */
  pauseTrace(id: string, paused: boolean, user: User): void {
    const trace = this.#attended.get(id);
    if (!trace?.isTraced) throw new ZescopeError('conflict', NOT_TRACED);
    checkOwner(trace.owner, user);
    trace.paused = paused;
  }

  /** Only until the program's end is noted, so that a finished recording's code stays what ran. */
  async addModule(id: string, module: TracedModule, user: User): Promise<void> {
    const { owner, command, exitCode } = this.#library.info(id);
    checkOwner(owner, user);
    if (!command || exitCode !== undefined) throw new ZescopeError('conflict', NOT_TRACED);
    await this.stop(id);
    const giveWay = takingTurns();
    for (const step of RecordingFile.stepsToAdd(module)) {
      await giveWay();
      await this.#library.change(id, step);
    }
  }

  /** Saves a past range of the live timeline, in the times of its axis. Its `resolutionNs` says how fine it still was. */
  async saveRange({
    name = timeName('Range'),
    owner,
    watched,
    ...range
  }: TimeRange & Partial<RangeAbout> & { owner: string }): Promise<RecordingInfo> {
    const { id, file } = this.#library.reserve();
    await writeRange(this.#app, file, { name, owner, watched }, range);
    return this.#library.added(id);
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#running.values()].map(async (recording) => (await recording).stop()));
  }

  #abandon(id: string): void {
    this.stop(id, { warnings: [ABANDONED] }).catch((err: unknown) => this.#app.log.error({ err, id }, ABANDONED));
  }
}

export const recorder: Service<Recorder> = (app) => {
  // Made first so that they close later, and a recording that is running at shutdown still gets their last rows.
  app.get(telemetry);
  app.get(counters);
  return new Recorder(app);
};

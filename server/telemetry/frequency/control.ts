import { frequencyHoldsTopic, type FrequencyDomain, type FrequencyState } from '../../../shared/api/frequency.ts';
import type { FrequencyHold, FrequencyRange } from '../../../shared/telemetry/frequency.ts';
import { ZescopeError, messageOf } from '../../../shared/base/errors.ts';
import type { Device } from '../../../shared/model/device.ts';
import { errorFromMissing, type Missing } from '../../../shared/model/reading.ts';
import type { App, Service } from '../../app/app.ts';
import { arbiter, type Lease } from '../../devices/arbiter.ts';
import { deviceRegistry } from '../../devices/registry.ts';
import { topics } from '../../app/topics.ts';
import { Mutex } from '../../system/mutex.ts';
import { Journal, writerState } from './journal.ts';
import { Ranges, isGpuDomain, presentRanges, targetRanges } from './ranges.ts';

const RETRY_RESTORE_MS = 10_000;

export interface RangeRequest extends FrequencyRange {
  tile?: number;
  owner: string;
  /** Null for as long as a kernel run. */
  durationSeconds: number | null;
}

interface Held {
  hold: FrequencyHold;
  lease: Lease;
  timer?: NodeJS.Timeout;
}

/** No list means every tile. An undivided card is its own tile 0. */
const isAmong = ({ tile }: { tile: number | null }, tiles?: number[]): boolean => tiles?.includes(tile ?? 0) ?? true;

/** Changes frequency ranges under a lease, and sees that each goes back. */
class FrequencyControl {
  readonly #app: App;
  readonly #ranges: Ranges;
  readonly #journal: Journal;
  readonly #held = new Map<string, Held>();
  readonly #mutex = new Mutex();

  constructor(app: App) {
    this.#app = app;
    this.#ranges = new Ranges(app);
    this.#journal = new Journal(app.config.dataDir);
  }

  async state(device: Device): Promise<FrequencyState> {
    await this.recover();
    return this.#mutex.run(() => this.#readBack(device));
  }

  /** Its owner may set it again, and the first originals stand. A failure changes nothing. */
  set(device: Device, request: RangeRequest): Promise<FrequencyState> {
    return this.#mutex.run(async () => {
      await this.#change(device, request);
      return this.#readBack(device);
    });
  }

  restore(device: Device, tile?: number): Promise<FrequencyState> {
    return this.#mutex.run(async () => {
      const { hold } = this.#held.get(device.uuid) ?? {};
      if (hold?.untilMs === null)
        throw new ZescopeError('conflict', `The clock is pinned by ${hold.owner} for a kernel run.`);
      const tiles = tile === undefined ? undefined : [tile];
      await (hold ? this.#putBack(device.uuid, tiles) : this.#adopt(device.uuid));
      return this.#readBack(device);
    });
  }

  /** Holds every tile at one clock while `work` runs. It is told the clock that the driver granted. */
  async pinned<Result>(
    { device: uuid, mhz, owner, signal }: { device: string; mhz: number; owner: string; signal?: AbortSignal },
    work: (grantedMHz: number) => Promise<Result>,
  ): Promise<Result> {
    signal?.throwIfAborted();
    const device = await this.#app.get(deviceRegistry).find(uuid);
    await this.#mutex.run(() => this.#change(device, { minMHz: mhz, maxMHz: mhz, owner, durationSeconds: null }));
    try {
      return await work(presentRanges(await this.#ranges.read(device.uuid))[0].maxMHz);
    } finally {
      await this.#endLease(device.uuid);
    }
  }

  /** Puts back what a zescope that was killed left changed. It needs no leave to control frequencies. */
  recover(): Promise<void> {
    return this.#mutex.run(async () => {
      for (const uuid of this.#journal.devices().filter((device) => !this.#held.has(device))) {
        // Only once the devices are listed does every driver know a card by this id.
        await this.#app.get(deviceRegistry).list();
        await this.#adopt(uuid).catch((error: unknown) => {
          if (error instanceof ZescopeError && error.kind === 'conflict') return;
          this.#app.log.error({ device: uuid }, `An earlier frequency change is still in force: ${messageOf(error)}`);
        });
      }
    });
  }

  async close(): Promise<void> {
    await this.#mutex.run(async () => {
      for (const uuid of [...this.#held.keys()]) await this.#putBackOrRetry(uuid);
    });
  }

  async #readBack(device: Device): Promise<FrequencyState> {
    const { uuid, name, simulated } = device;
    const domains = await this.#ranges.read(device.uuid);
    const unavailable = this.#obstacle(device, domains);
    return { device: uuid, name, simulated, unavailable, domains, hold: this.#held.get(uuid)?.hold };
  }

  #obstacle({ name }: Device, domains: FrequencyDomain[]): Missing | undefined {
    const gpus = domains.filter(isGpuDomain);
    if (domains.length === 0) return { reason: 'unsupported', message: `zescope cannot set the clock of ${name}.` };
    if (gpus.length === 0 || !gpus.every(({ canControl }) => canControl)) {
      return { reason: 'unsupported', message: `The driver offers no frequency control on ${name}.` };
    }
    if (this.#app.config.allowFrequencyControl) return undefined;
    return {
      reason: 'denied',
      message: 'Frequency control is off.',
      fix: 'Start zescope with `--allow-frequency-control`.',
    };
  }

  async #change(device: Device, request: RangeRequest): Promise<void> {
    const { uuid } = device;
    const fresh = !this.#held.has(uuid);
    if (fresh) await this.#adopt(uuid);
    const domains = await this.#ranges.read(device.uuid);
    const obstacle = this.#obstacle(device, domains);
    if (obstacle) throw errorFromMissing(obstacle);
    const targets = targetRanges(domains, request);
    const before = presentRanges(domains);
    const held = this.#claim(uuid, request, before);
    try {
      await this.#ranges.write(uuid, targets);
    } catch (error) {
      // The driver sets a range by two writes, and does not undo the first when the second fails.
      await (fresh ? this.#putBackOrRetry(uuid) : this.#ranges.write(uuid, before).catch(() => {}));
      throw error;
    }
    if (request.durationSeconds === null) held.hold.untilMs = null;
    else this.#holdFor(held, targets, request.durationSeconds * 1000);
    this.#app.log.info({ device: uuid, owner: request.owner, ranges: targets }, 'Set the frequency range');
    this.#publish();
  }

  #claim(device: string, { owner, durationSeconds }: RangeRequest, originals: FrequencyHold['originals']): Held {
    const earlier = this.#held.get(device);
    if (earlier?.hold.owner === owner && earlier.hold.untilMs !== null && durationSeconds !== null) return earlier;
    const purpose = durationSeconds === null ? 'a kernel run' : 'a changed frequency range';
    const ending = durationSeconds === null ? {} : { end: () => this.#endLease(device) };
    const lease = this.#app.get(arbiter).take({ device, resource: 'frequency', owner, purpose, ...ending });
    try {
      this.#journal.create(device, originals);
    } catch (error) {
      lease.release();
      throw error;
    }
    const held = { lease, hold: { device, owner, purpose, untilMs: Date.now(), tiles: [], originals } };
    this.#held.set(device, held);
    return held;
  }

  /** Restores from an entry that no lease of ours stands behind. */
  async #adopt(uuid: string): Promise<void> {
    const entry = this.#journal.read(uuid);
    if (!entry) return;
    const writer = writerState(entry);
    if (writer === 'alive') {
      throw new ZescopeError(
        'conflict',
        `Another zescope (process ${entry.writer.pid}) has changed this device's range.`,
        {
          fix: 'Work through it with `--server`, or stop it.',
        },
      );
    }
    if (writer !== 'rebooted') {
      await this.#ranges.write(uuid, entry.originals);
      this.#app.log.warn(
        { device: uuid, ranges: entry.originals },
        'Restored the frequency range that an earlier run left changed',
      );
    }
    this.#journal.remove(uuid);
  }

  /** The lease ends with the last tile that is held. */
  async #putBack(uuid: string, tiles?: number[]): Promise<void> {
    const held = this.#held.get(uuid);
    if (!held) return;
    const staying = held.hold.tiles.filter((entry) => !isAmong(entry, tiles));
    if (staying.length > 0) {
      await this.#ranges.write(
        uuid,
        held.hold.originals.filter((range) => isAmong(range, tiles)),
      );
      this.#schedule(held, staying);
      return this.#publish();
    }
    await this.#ranges.write(uuid, held.hold.originals);
    this.#journal.remove(uuid);
    clearTimeout(held.timer);
    held.lease.release();
    this.#held.delete(uuid);
    this.#app.log.info({ device: uuid }, 'Restored the frequency range');
    this.#publish();
  }

  /** If it fails, the lease and the journal stay, for a retry or the next start. */
  async #putBackOrRetry(uuid: string, tiles?: number[]): Promise<void> {
    await this.#putBack(uuid, tiles).catch((error: unknown) => {
      this.#app.log.error({ device: uuid }, `The frequency range is not yet restored: ${messageOf(error)}`);
      const held = this.#held.get(uuid);
      if (!held) return;
      this.#holdFor(
        held,
        held.hold.originals.filter((range) => isAmong(range, tiles)),
        RETRY_RESTORE_MS,
      );
      this.#publish();
    });
  }

  #endLease(uuid: string): Promise<void> {
    return this.#mutex.run(() => this.#putBackOrRetry(uuid));
  }

  /** The other tiles keep their own times. */
  #holdFor(held: Held, changed: { tile: number | null }[], durationMs: number): void {
    const untilMs = Date.now() + durationMs;
    const others = held.hold.tiles.filter(({ tile }) => !changed.some((range) => range.tile === tile));
    this.#schedule(held, [...others, ...changed.map(({ tile }) => ({ tile, untilMs }))]);
  }

  #schedule(held: Held, tiles: FrequencyHold['tiles']): void {
    const { hold } = held;
    const ends = tiles.map(({ untilMs }) => untilMs);
    const firstMs = Math.min(...ends);
    hold.tiles = tiles.toSorted((a, b) => (a.tile ?? 0) - (b.tile ?? 0));
    hold.untilMs = Math.max(...ends);
    const expire = async (): Promise<void> => {
      // A tile may have been set again while this waited for its turn.
      const due = hold.tiles.filter(({ untilMs }) => untilMs <= firstMs).map(({ tile }) => tile ?? 0);
      if (due.length > 0 && this.#held.get(hold.device) === held) await this.#putBackOrRetry(hold.device, due);
    };
    clearTimeout(held.timer);
    held.timer = setTimeout(() => void this.#mutex.run(expire), firstMs - Date.now()).unref();
  }

  #publish(): void {
    const holds = [...this.#held.values()].map(({ hold }) => ({ ...hold }));
    this.#app.get(topics).publish(frequencyHoldsTopic, holds);
  }
}

export const frequencyControl: Service<FrequencyControl> = (app) => new FrequencyControl(app);

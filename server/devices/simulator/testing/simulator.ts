import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { nativePath } from '../../../system/paths.ts';
import { simulatorVariables, type Model } from '../variables.ts';
import { RESULT_CODES, THROTTLE_REASONS } from './types.ts';
import type { Conditions, Episode, Fault, Place, Snapshot } from './types.ts';

const WORKLOADS = ['phases', 'steady', 'idle'];
const ACTIONS = ['none', 'fail', 'delay', 'hang', 'crash', 'exit'];

/** The control program writes 64-bit integers as strings that end in `n`. */
const reviveBigints = (_: string, value: unknown) =>
  typeof value === 'string' && /^\d+n$/.test(value) ? BigInt(value.slice(0, -1)) : value;

/**
 * One simulated machine, scripted and inspected from outside. Every process that gets `env` uses it, with or without
 * `--simulate`. Each method takes effect before it returns.
 */
export class Simulator {
  readonly env: NodeJS.ProcessEnv;
  readonly #folder = mkdtempSync(path.join(os.tmpdir(), 'zescope-simulator-'));

  constructor(
    readonly model: Model = 'arc',
    conditions: Partial<Conditions> = {},
    cards?: number,
  ) {
    this.env = simulatorVariables({ model, stateFile: path.join(this.#folder, 'state') });
    if (cards) this.env.ZESCOPE_SIMULATOR_CARDS = String(cards);
    this.set({ workload: 'steady', ...conditions });
  }

  set({ workload, ...conditions }: Partial<Conditions>) {
    this.#run('set', { ...conditions, workload: workload && WORKLOADS.indexOf(workload) });
  }

  /** `call` is a Level Zero function's name. It has one fault at a time, and null clears it. */
  fault(call: string, fault: Fault | null) {
    const { fail, delayMs, does, ...when } = (fault ?? {}) as Record<string, never>;
    const action = does ?? (fail ? 'fail' : delayMs ? 'delay' : 'none');
    this.#run('fault', { call, action: ACTIONS.indexOf(action), value: fail ? RESULT_CODES[fail] : delayMs, ...when });
  }

  /** Processes that are running lose the card for good. New ones find it, unless it is to `stay` lost. */
  loseDevice({ device, stay }: { device?: number; stay?: boolean } = {}) {
    this.#run('lose', { device, stay });
  }

  /** zesDeviceGetState then asks for a reset, with SUCCESS. */
  wedge({ device }: { device?: number } = {}) {
    this.#run('wedge', { device });
  }

  /** Undoes `wedge`, and `loseDevice` for new processes. */
  repair({ device }: { device?: number } = {}) {
    this.#run('repair', { device });
  }

  /** Gives the host time at which the episode starts and ends. */
  throttle({ reasons, ...episode }: Episode): { startNs: bigint; endNs: bigint } {
    const mask = reasons.reduce((bits, reason) => bits | (1 << THROTTLE_REASONS.indexOf(reason)), 0);
    return this.#run('throttle', { ...episode, reasons: mask });
  }

  /** Holds the GPU temperature at a value. Null hands it back to the workload. */
  holdTemperature(celsius: number | null, place: Place = {}) {
    this.#run('temperature', { ...place, celsius: celsius ?? 0 });
  }

  /** `category` is a zes_ras_error_cat_t; the default is cache errors. */
  addRasErrors(errors: Place & { count: number; uncorrectable?: boolean; category?: number }) {
    this.#run('ras', errors);
  }

  /** The open streamer drops its next reports, then warns. `silent` loses them with no warning. */
  overflow(drop: Place & { reports: number; silent?: boolean }) {
    this.#run('overflow', drop);
  }

  /** The open streamer's next report has a hundred times the memory traffic. */
  spike(place: Place = {}) {
    this.#run('spike', place);
  }

  /**
   * Moves the GPU clock forward, so that its low `bits` (default 32) wrap `inMs` from now. The clock jumps, so open
   * streamers afterwards.
   */
  wrapClock(wrap: { inMs: number; bits?: number; device?: number }) {
    this.#run('wrap', wrap);
  }

  /** The next streamer to open, or kernel to start, finds the low `bits` (default 32) of the clock `afterMs` from a wrap. */
  wrapClockAtNextStart(wrap: { afterMs: number; bits?: number; device?: number }) {
    this.#run('wrap-at-start', wrap);
  }

  /** How much faster than the host's the GPU clock runs. It starts at 20. */
  setDrift(ppm: number) {
    this.#run('drift', { ppm });
  }

  read(): Snapshot {
    return this.#run('read', {});
  }

  /** The driver accepts a wrong `stype`, as Intel's does, so this is where one fails a test. */
  close() {
    const mistyped = this.read().violations.filter((violation) => violation.includes('stype'));
    rmSync(this.#folder, { recursive: true, force: true });
    if (mistyped.length > 0) throw new Error(mistyped.join('\n'));
  }

  #run(command: string, values: object) {
    const pairs = Object.entries(values)
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) => `${key}=${typeof value === 'boolean' ? Number(value) : value}`);
    const options = { env: this.env, encoding: 'utf8', maxBuffer: 2 ** 26 } as const;
    return JSON.parse(execFileSync(nativePath('simulator-control'), [command, ...pairs], options), reviveBigints);
  }
}

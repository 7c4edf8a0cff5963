// When a trace is paused: by the user, or by the program through ITT.
import { closeSync, existsSync, fstatSync, openSync, readSync } from 'node:fs';
import path from 'node:path';
import type { TracePause } from '../../shared/api/tracing.ts';

const CAUSES = {
  start: 'The trace started paused',
  program: 'The program paused the trace',
  user: 'The trace was paused',
};

/** Times count from `baseNs`. */
export class Pauses {
  readonly #file: string;
  readonly #baseNs: bigint;
  /** In order. The last may have no end yet. */
  readonly #all: TracePause[] = [];
  /** The processes that have resumed the trace, and have neither paused it nor exited since. */
  readonly #resumers = new Set<string>();
  #bytesRead = 0;
  #taken = 0;

  constructor(folder: string, baseNs: bigint) {
    this.#file = path.join(folder, 'pauses');
    this.#baseNs = baseNs;
  }

  get isPaused(): boolean {
    return this.#all.at(-1)?.endNs === Infinity;
  }

  /** Whether it began paused and was never resumed. */
  get isAllPaused(): boolean {
    return this.#all.length === 1 && this.#all[0].startNs === 0 && this.isPaused;
  }

  set(paused: boolean, timeNs: number, by: keyof typeof CAUSES): void {
    if (paused === this.isPaused) return;
    const last = this.#all.at(-1);
    if (paused) this.#all.push({ startNs: Math.max(timeNs, last?.endNs ?? 0), endNs: Infinity, message: CAUSES[by] });
    else last!.endNs = Math.max(timeNs, last!.startNs);
  }

  /** Takes the lines that native/itt/ has appended. Of several ranks, the first to resume and the last to pause decide. */
  readProgramsRequests(): void {
    for (const line of this.#newLines()) {
      const [timeNs, pid, verb] = line.split(' ');
      if (verb === 'resume') this.#resumers.add(pid);
      else this.#resumers.delete(pid);
      if (verb === 'resume' || (verb === 'pause' && this.#resumers.size === 0))
        this.set(verb !== 'resume', Number(BigInt(timeNs) - this.#baseNs), 'program');
    }
  }

  /** Whether one pause holds all of this time. */
  cover(startNs: number, endNs: number): boolean {
    let at = this.#all.length - 1;
    while (at >= 0 && this.#all[at].startNs > startNs) at--;
    return at >= 0 && startNs <= this.#all[at].endNs && endNs <= this.#all[at].endNs;
  }

  /** Those that have ended since the last call. With `endNs`, the trace is over, and so is any pause. */
  takeEnded(endNs?: number): TracePause[] {
    const count = this.#all.length - Number(this.isPaused && endNs === undefined);
    const ended = this.#all.slice(this.#taken, (this.#taken = count));
    return ended.map((pause) =>
      pause.endNs < Infinity ? pause : { ...pause, endNs: Math.max(endNs!, pause.startNs) },
    );
  }

  #newLines(): string[] {
    if (!existsSync(this.#file)) return [];
    const descriptor = openSync(this.#file, 'r');
    try {
      const bytes = Buffer.alloc(fstatSync(descriptor).size - this.#bytesRead);
      readSync(descriptor, bytes, 0, bytes.length, this.#bytesRead);
      const whole = bytes.lastIndexOf('\n') + 1;
      this.#bytesRead += whole;
      return bytes.toString('latin1', 0, whole).split('\n').slice(0, -1);
    } finally {
      closeSync(descriptor);
    }
  }
}

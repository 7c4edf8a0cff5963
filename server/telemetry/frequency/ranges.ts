import type { FrequencyDomain } from '../../../shared/api/frequency.ts';
import type { FrequencyRange } from '../../../shared/telemetry/frequency.ts';
import { ZescopeError, errorCode, messageOf } from '../../../shared/base/errors.ts';
import type { App } from '../../app/app.ts';
import type { FrequencyBackend } from '../backend.ts';
import { readingOf } from '../reasons.ts';
import type { Sampler } from '../sampler.ts';
import { telemetry } from '../telemetry.ts';
import type { Original } from './journal.ts';

export const isGpuDomain = ({ name }: FrequencyDomain): boolean => name === 'GPU';

function explain(error: unknown): unknown {
  const detail = `(${messageOf(error)})`;
  if (errorCode(error) === 'ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS') {
    return new ZescopeError('denied', `This user may not set the GPU's frequency range ${detail}.`, {
      fix: "Run zescope as root, or give this user write access to the card's frequency files under /sys/class/drm.",
    });
  }
  return new ZescopeError('environment', `The driver did not set the frequency range ${detail}.`);
}

/** Reads and writes frequency ranges through the host of the driver that can set a card's clock. */
export class Ranges {
  readonly #samplers: Sampler[];

  constructor(app: App) {
    this.#samplers = app.get(telemetry).samplers;
  }

  /** Empty if no driver can. */
  async read(uuid: string): Promise<FrequencyDomain[]> {
    const domains = (await this.#control(uuid, (frequency) => frequency.domains(uuid))) ?? [];
    return domains.map(({ tile, name, canControl, hardware, availableMHz, range }) => ({
      tile,
      name,
      canControl: Boolean(canControl),
      hardware: readingOf(hardware),
      availableMHz: readingOf(availableMHz),
      range: readingOf(range),
    }));
  }

  /** Gives GPU domains their ranges. One that has its range is left alone, so undoing a refused change needs no rights. */
  async write(uuid: string, wanted: Original[]): Promise<void> {
    const failures: unknown[] = [];
    for (const change of changesFor(await this.read(uuid), wanted)) {
      await this.#control(uuid, (frequency) => frequency.setRange(uuid, change)).catch((error: unknown) =>
        failures.push(error),
      );
    }
    // A call can fail after the one write that was needed.
    if (failures.length > 0 && changesFor(await this.read(uuid), wanted).length > 0) throw explain(failures[0]);
  }

  async #control<Result>(
    uuid: string,
    use: (frequency: FrequencyBackend) => Promise<Result>,
  ): Promise<Result | undefined> {
    for (const sampler of this.#samplers) {
      const { frequency } = sampler.backend;
      if (!frequency) continue;
      await sampler.discover().catch(() => {});
      if (sampler.cards.some((card) => card.uuid === uuid)) return sampler.inTurn(() => use(frequency));
    }
    return undefined;
  }
}

function changesFor(domains: FrequencyDomain[], wanted: Original[]): ({ domain: number } & FrequencyRange)[] {
  return wanted.flatMap(({ tile, minMHz, maxMHz }) => {
    const domain = domains.findIndex((candidate) => isGpuDomain(candidate) && candidate.tile === tile);
    if (domain < 0) throw new ZescopeError('environment', 'The driver no longer lists the frequency domain.');
    const present = domains[domain].range.value;
    return present?.minMHz === minMHz && present.maxMHz === maxMHz ? [] : [{ domain, minMHz, maxMHz }];
  });
}

/** The ranges that a card's GPU domains have now. Throws if one is unknown, since it could then not be put back. */
export function presentRanges(domains: FrequencyDomain[]): Original[] {
  return domains.filter(isGpuDomain).map(({ tile, range }) => {
    if (range.value) return { tile, ...range.value };
    throw new ZescopeError(
      'environment',
      `The present range cannot be read, so nothing was changed. ${range.missing.message}`,
      {
        fix: range.missing.fix,
      },
    );
  });
}

/** What to write for a request. The driver clamps, so only a range wholly outside the hardware's is refused. */
export function targetRanges(domains: FrequencyDomain[], request: FrequencyRange & { tile?: number }): Original[] {
  const gpus = domains.filter(isGpuDomain);
  // An undivided card is its own tile 0.
  const chosen = gpus.filter(({ tile }) => request.tile === undefined || request.tile === (tile ?? 0));
  if (chosen.length === 0) {
    const tiles = gpus.map(({ tile }) => tile ?? 0).join(', ');
    throw new ZescopeError('input', `There is no tile ${request.tile}. The tiles are: ${tiles}.`);
  }
  return chosen.map(({ tile, hardware }) => {
    const { minMHz: lowest, maxMHz: highest } = hardware.value ?? request;
    if (request.minMHz > highest || request.maxMHz < lowest) {
      throw new ZescopeError(
        'input',
        `The GPU runs at ${lowest} to ${highest} MHz, and the range asked for is outside that.`,
      );
    }
    return { tile, minMHz: Math.max(request.minMHz, lowest), maxMHz: Math.min(request.maxMHz, highest) };
  });
}

// Counts what a trace holds and what it lacks, and puts the lacks into words.
import { sumOf } from '../../shared/base/numbers.ts';
import type { TraceReport } from '../../shared/recordings/recording.ts';
import { plural } from '../../shared/base/units.ts';
import { listed, quoted } from '../../shared/base/words.ts';
import type { LogReader, Timing } from './log-reader.ts';

export type Shortfall = Exclude<Timing, 'exact'> | 'uncounted';

const MAX_NAME_CHARACTERS = 80;

/** Each completes "N launches (NAMES) …". */
const SHORTFALLS: Record<Shortfall, string> = {
  unaligned: 'could not be placed by the device’s clock: the duration is exact, and the start an estimate.',
  'no-timestamps': 'could not be timed: the driver gave no timestamps.',
  'plain-event': 'could not be timed: the program’s event holds no timestamps, as when processes share it.',
  overwritten: 'could not be timed: the event was reset or used again before it could be read.',
  'no-event': 'could not be timed: the driver refused the tracer an event.',
  uncounted: 'got no valid counters.',
};

const launches = (count: number): string => plural(count, 'launch', 'launches');

const namesText = (names: Set<string>): string => listed([...names].map((name) => name.slice(0, MAX_NAME_CHARACTERS)));

export class Census {
  timed = 0;
  untimed = 0;
  /** Whether the recording ended before the program did. */
  cutShort = false;
  /** Why processes could not be traced, or the trace could not go on. */
  readonly failures = new Set<string>();
  readonly #shortfalls = new Map<Shortfall, { count: number; names: Set<string> }>();

  fallsShort(shortfall: Shortfall, name: string): void {
    const entry = this.#shortfalls.get(shortfall) ?? { count: 0, names: new Set() };
    this.#shortfalls.set(shortfall, entry);
    entry.count++;
    entry.names.add(name);
  }

  report(logs: LogReader[], filters: string[]): TraceReport {
    const dropped = sumOf(logs, (log) => log.dropped);
    const unfinished = this.cutShort ? 0 : sumOf(logs, (log) => log.unfinished);
    const untimed = this.untimed + dropped + unfinished;
    const warnings = [
      ...this.failures,
      this.cutShort && 'The recording ended before the program did, so later launches are not in it.',
      this.timed + untimed === 0 && this.failures.size === 0 && !this.cutShort && whyEmpty(logs.length, filters),
      ...[...this.#shortfalls].map(
        ([shortfall, { count, names }]) => `${launches(count)} (${namesText(names)}) ${SHORTFALLS[shortfall]}`,
      ),
      unfinished > 0 && `${launches(unfinished)} had not been seen to finish when the program ended.`,
      dropped > 0 && `${launches(dropped)} could not be kept: zescope fell behind, or the temporary folder was full.`,
      ...new Set(logs.flatMap(({ notes }) => notes)),
    ];
    const trace = { processes: logs.length, launches: this.timed, untimed };
    return { trace, warnings: warnings.filter((warning) => warning !== false) };
  }
}

function whyEmpty(processes: number, filters: string[]): string {
  if (processes === 0) {
    return 'The program never used Level Zero, so there are no kernels to show. A process that drops LD_PRELOAD, as under sudo, is not seen.';
  }
  if (filters.length > 0)
    return `The program launched no kernel with ${listed(filters.map(quoted), 'or')} in its name.`;
  return 'The program started Level Zero, but launched no kernels or copies.';
}

// Counts a trace's timed and untimed launches, and words the warnings about them.
import type { TracePlan } from '../../shared/api/tracing.ts';
import { sumOf } from '../../shared/base/numbers.ts';
import { MAX_SPILLING_KERNELS, type TraceReport } from '../../shared/recordings/recording.ts';
import { plural } from '../../shared/base/units.ts';
import { listed, quoted } from '../../shared/base/words.ts';
import type { Definitions } from './definitions.ts';
import type { LogFile } from './log-file.ts';

/** As native/trace-log/log.h numbers them. */
export const TIMINGS = [
  ...(['exact', 'unaligned', 'may-have-wrapped'] as const),
  ...(['no-timestamps', 'plain-event', 'overwritten', 'no-event'] as const),
];
type Timing = (typeof TIMINGS)[number];
const TIMED: Timing[] = TIMINGS.slice(0, 3);

type LogTotals = LogFile['counts'] & { defined: Definitions; launches: number };

export type Problem = Exclude<Timing, 'exact'> | 'uncounted' | 'other-device' | 'unknown-device';

const MAX_NAME_CHARACTERS = 80;
const NOT_KEPT = 'could not be kept: zescope fell behind, or the temporary folder was full.';
const NEVER_RESUMED = 'The trace started paused, and nothing resumed it.';

/** Each completes "N launches (NAMES) …". */
const PROBLEMS: Record<Problem, string> = {
  unaligned: 'could not be placed by the device’s clock: the duration is exact, and the start an estimate.',
  'may-have-wrapped':
    'may have run for longer, by whole turns of the device’s timestamp counter: nothing explains so late a start.',
  'no-timestamps': 'could not be timed: the driver gave no timestamps.',
  'plain-event': 'could not be timed: the program may change its event in place, and that event holds no timestamps.',
  overwritten: 'could not be timed: the event was reset or used again before it could be read.',
  'no-event': 'could not be timed: the driver refused the tracer an event.',
  uncounted: 'got no valid counters.',
  'other-device': 'ran on another device than the one that --device names, and were left out.',
  'unknown-device': 'ran on a GPU that zescope itself did not find, so it has no counters or telemetry of that GPU.',
};

const launches = (count: number): string => plural(count, 'launch', 'launches');

const namesText = (names: Set<string>): string => listed([...names].map((name) => name.slice(0, MAX_NAME_CHARACTERS)));

export class LaunchCounts {
  /** Whether the recording ended before the program did. */
  cutShort = false;
  /** Why processes could not be traced, or the trace could not go on. */
  readonly failures = new Set<string>();
  readonly #problems = new Map<Problem, { count: number; names: Set<string> }>();
  readonly #spills = new Map<string, number>();
  readonly #plan: TracePlan;
  /** The last that was known and wanted, which spares comparing its id with the plan's. */
  #usualDevice = '';
  #timed = 0;
  #untimed = 0;
  #unsent = 0;

  constructor(plan: TracePlan) {
    this.#plan = plan;
  }

  /** Counts a launch, and says whether it belongs on the timeline. */
  admit(name: string, device: string, timing: Timing): boolean {
    if (timing === 'exact' && device === this.#usualDevice) {
      this.#unsent++;
      return true;
    }
    const { knownDevices, onlyDevice = device } = this.#plan;
    if (device !== onlyDevice) {
      this.addProblem('other-device', name);
      return false;
    }
    if (knownDevices.includes(device)) this.#usualDevice = device;
    else this.addProblem('unknown-device', name);
    if (timing !== 'exact') this.addProblem(timing, name);
    const isTimed = TIMED.includes(timing);
    if (isTimed) this.#unsent++;
    else this.#untimed++;
    return isTimed;
  }

  /** After a batch was sent, which the recording took or did not. The last may hold nothing to miss. */
  settle(isTaken: boolean, isLast: boolean): void {
    if (isTaken) this.#timed += this.#unsent;
    else this.cutShort ||= !isLast;
    this.#unsent = 0;
  }

  addProblem(problem: Problem, name: string): void {
    const entry = this.#problems.get(problem) ?? { count: 0, names: new Set() };
    this.#problems.set(problem, entry);
    entry.count++;
    entry.names.add(name);
  }

  noteSpill(name: string, bytes: number): void {
    if (bytes > (this.#spills.get(name) ?? 0)) this.#spills.set(name, bytes);
  }

  report(logs: LogTotals[], filters: string[], isAllPaused: boolean): TraceReport {
    const plan = this.#plan;
    const processes = new Set(logs.flatMap(({ defined }) => (defined.source === 'ITT' ? [] : defined.pid))).size;
    const droppedCalls = sumOf(logs, (log) => log.droppedCalls);
    const dropped = sumOf(logs, (log) => log.dropped);
    // A log that was not read to its end has older counts than launches.
    const unfinished = this.cutShort
      ? 0
      : sumOf(logs, (log) => Math.max(0, log.submitted - log.dropped - log.launches));
    const untimed = this.#untimed + dropped + unfinished;
    const missedDevice = this.#problems.has('unknown-device') || this.#problems.has('other-device');
    const isEmpty = this.#timed + untimed === 0 && this.failures.size === 0 && !this.cutShort && !missedDevice;
    const warnings = [
      ...this.failures,
      this.cutShort && 'The recording ended before the program did, so later launches are not in it.',
      isEmpty && (isAllPaused ? NEVER_RESUMED : whyEmpty(processes, filters)),
      ...[...this.#problems].map(
        ([problem, { count, names }]) => `${launches(count)} (${namesText(names)}) ${PROBLEMS[problem]}`,
      ),
      missedDevice && plan.driverProblem !== undefined && plan.driverProblem,
      unfinished > 0 && `${launches(unfinished)} had not been seen to finish when the program ended.`,
      dropped > 0 && `${launches(dropped)} ${NOT_KEPT}`,
      droppedCalls > 0 && `${plural(droppedCalls, 'host call')} ${NOT_KEPT}`,
      ...new Set(logs.flatMap(({ defined }) => defined.notes)),
    ];
    const spills = [...this.#spills]
      .map(([name, spillBytes]) => ({ name, spillBytes }))
      .sort((a, b) => b.spillBytes - a.spillBytes)
      .slice(0, MAX_SPILLING_KERNELS);
    const trace = { processes, launches: this.#timed, untimed, ...(spills.length > 0 && { spills }) };
    return { trace, warnings: warnings.filter((warning) => warning !== false) };
  }
}

function whyEmpty(processes: number, filters: string[]): string {
  if (processes === 0) {
    return 'The program never used Level Zero or OpenCL, so there are no kernels to show. A process that drops its environment, as under sudo, is not seen, nor one whose OpenCL loader does not know OPENCL_LAYERS. CUDA’s does not: put the folder of the system’s libOpenCL.so.1 first in LD_LIBRARY_PATH.';
  }
  if (filters.length > 0)
    return `The program launched no kernel with ${listed(filters.map(quoted), 'or')} in its name.`;
  return 'The program started Level Zero or OpenCL, but launched no kernels or copies.';
}

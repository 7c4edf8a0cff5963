// Why a GPU was idle. docs/explain.md gives these rules in words.
import { firstWhere } from '../base/numbers.ts';
import { NO_SPANS, type Spans, type TraceColumns } from './columns.ts';
import type { IdleCause } from './explanation.ts';
import type { Process } from './host.ts';
import { NONE, Pieces, cut } from './layer.ts';
import { isFrameworkRange } from './roles.ts';

/** A host that is only launching starts or ends a call or an operator far more often than this, even from Python. */
const QUIET_NS = 200_000;
/** The operators that lead up to a launch do not take this long. */
const LONG_NS = 1_000_000;
/** A launch call that takes longer is doing something else, such as loading a module. */
const SLOWEST_LAUNCH_NS = 10_000_000;
/** After a wait the queue is empty, and the host needs about this many launches to get ahead again. */
const LAUNCHES_AFTER_WAIT = 8;
/** A GPU takes less than this to start work that is ready. */
const TURNAROUND_NS = 30_000;

/** An idle fact's tag. `turnaround` is the part of `queued` that each launch costs the GPU itself. */
export type IdleTag = IdleCause | 'turnaround';

const isHostLate = (tag: IdleTag): boolean => tag !== 'queued' && tag !== 'turnaround';

export interface Gap {
  startNs: number;
  endNs: number;
  /** The place in the GPU's work of that which ends the gap. */
  next: number;
  /** The calls that launched that work and the one before it. */
  launch: number;
  previousLaunch: number;
  process?: Process;
}

/** Takes a piece of a gap, with its cause and the host span to name it after. */
export type IdleVisitor = (tag: IdleTag, span: number, fromNs: number, toNs: number) => void;

/** Takes one GPU's gaps in time order. */
export class IdleJudge {
  readonly #pieces = new Pieces();
  #columns!: TraceColumns;
  #work = NO_SPANS;
  /** Waits that ended before this are not all known, or came before the GPU's first work. */
  #sinceNs = -Infinity;
  #lastWaitEndNs = NaN;
  /** How far ahead the host would still be, had it not spent its last wait blocked. */
  #leadNs = 0;

  /** For each window, whose columns hold every span from `fromNs` on. */
  enter(columns: TraceColumns, work: Spans, fromNs: number): void {
    this.#columns = columns;
    this.#work = work;
    this.#sinceNs = Math.max(fromNs, columns.startNs[work[0]]);
  }

  /** Visits the gap's pieces up to `endNs`. */
  charge({ process, startNs }: Gap, tag: IdleTag, endNs: number, visit: IdleVisitor): void {
    if (!process) return visit(tag, NONE, startNs, endNs);
    if (!isHostLate(tag) || process.blockers.span.length === 0)
      return this.#chargeUnblocked(process, tag, startNs, endNs, visit);
    for (const piece = new Pieces().start([process.blockers], startNs, endNs); piece.next();) {
      const { span: blocker, fromNs, toNs } = piece;
      if (blocker === NONE) this.#chargeUnblocked(process, tag, fromNs, toNs, visit);
      else this.#chargeBlocker(process, blocker, fromNs, toNs, visit);
    }
  }

  /** Ask once for each gap. */
  causeOf(gap: Gap): IdleTag {
    const ns = gap.endNs - gap.startNs;
    if (this.#wasQueued(gap)) return ns < TURNAROUND_NS ? 'turnaround' : 'queued';
    const launchesSinceWait = this.#launchesSinceWait(gap);
    const leadNs = this.#leadNs;
    this.#leadNs -= ns;
    if (ns >= QUIET_NS) {
      const quiet = this.#longestQuiet(gap);
      const isOneSpan = quiet.span !== NONE && quiet.ns > ns / 2;
      const isLaunchCall = isOneSpan && quiet.span === gap.launch;
      if (isLaunchCall && this.#columns.kind(this.#work[gap.next]) === 'copy') return 'copy';
      if (isOneSpan && this.#columns.role(quiet.span) === 'wait') return 'sync';
      const isQuiet = quiet.ns >= QUIET_NS && quiet.ns > ns / 2 && !this.#isFrameworkLaunching(quiet.span, gap);
      const isOtherWork = ns >= LONG_NS || (isQuiet && leadNs < ns);
      if (isLaunchCall ? ns >= SLOWEST_LAUNCH_NS : isOtherWork) return 'host';
    }
    return launchesSinceWait < LAUNCHES_AFTER_WAIT || leadNs > 0 ? 'sync' : 'launch';
  }

  #chargeUnblocked(process: Process, tag: IdleTag, fromNs: number, toNs: number, visit: IdleVisitor): void {
    const isLate = isHostLate(tag);
    for (const piece = this.#pieces.start(process.namers, fromNs, toNs); piece.next();)
      visit(isLate && this.#isHostOnly(piece.span, process) ? 'host' : tag, piece.span, piece.fromNs, piece.toNs);
  }

  #chargeBlocker({ ranges }: Process, blocker: number, fromNs: number, toNs: number, visit: IdleVisitor): void {
    const cause = this.#columns.role(blocker) as IdleCause;
    cut([ranges], fromNs, toNs, (range, ...piece) => visit(cause, range === NONE ? blocker : range, ...piece));
  }

  #wasQueued({ startNs, endNs, launch, previousLaunch, process }: Gap): boolean {
    if (launch === NONE || this.#startsIn(process!.submissions, startNs, endNs)) return false;
    return launch === previousLaunch || this.#columns.endNs[launch] <= startNs;
  }

  #launchesSinceWait({ process, next, endNs: gapEndNs }: Gap): number {
    const { startNs, endNs } = this.#columns;
    if (!process) return this.#launchesSinceReadback(next);
    const { waits } = process;
    const ended = firstWhere(0, waits.length, (at) => endNs[waits[at]] > gapEndNs);
    const wait = ended > 0 ? waits[ended - 1] : NONE;
    if (wait === NONE || endNs[wait] <= this.#sinceNs) return Infinity;
    if (endNs[wait] !== this.#lastWaitEndNs)
      [this.#lastWaitEndNs, this.#leadNs] = [endNs[wait], endNs[wait] - startNs[wait]];
    return next - firstWhere(0, next, (at) => startNs[this.#work[at]] >= endNs[wait]);
  }

  /** With no host calls to go by, a copy to the host is the sign of a wait. */
  #launchesSinceReadback(next: number): number {
    for (let since = 0; since < Math.min(next, LAUNCHES_AFTER_WAIT); since++)
      if (this.#columns.readback[this.#work[next - 1 - since]]) return since;
    return Infinity;
  }

  /** The longest piece of a gap in which no call or operator starts or ends, and the one that it lies in. */
  #longestQuiet({ process, startNs, endNs }: Gap): { span: number; ns: number } {
    let longest = { span: NONE, ns: 0 };
    cut(process ? [process.calls, process.operators] : [], startNs, endNs, (span, fromNs, toNs) => {
      if (toNs - fromNs > longest.ns) longest = { span, ns: toNs - fromNs };
    });
    return longest;
  }

  /** An operator or a range of the framework's own that launches is getting ready to, and the program cannot move that. */
  #isFrameworkLaunching(quiet: number, { process, startNs, endNs }: Gap): boolean {
    const columns = this.#columns;
    const span = quiet !== NONE ? quiet : (process?.ranges.spanAt((startNs + endNs) / 2) ?? NONE);
    if (span === NONE || !(columns.role(span) === 'operator' || isFrameworkRange(columns.names[columns.name[span]])))
      return false;
    return this.#startsIn(process!.launchesAndWaits, columns.startNs[span], columns.endNs[span]);
  }

  /** A range in which the program neither launches nor waits is its own work, however short. */
  #isHostOnly(span: number, { launchesAndWaits }: Process): boolean {
    const { startNs, endNs } = this.#columns;
    if (span === NONE || this.#columns.role(span) !== 'range' || launchesAndWaits.length === 0) return false;
    return !this.#startsIn(launchesAndWaits, startNs[span], endNs[span]);
  }

  #startsIn(spans: Spans, fromNs: number, toNs: number): boolean {
    const { startNs } = this.#columns;
    const first = firstWhere(0, spans.length, (at) => startNs[spans[at]] >= fromNs);
    return first < spans.length && startNs[spans[first]] < toNs;
  }
}

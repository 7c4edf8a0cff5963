// Why a GPU was idle. docs/explain.md gives these rules in words.
import { NO_SPANS, type Spans, type TraceColumns } from './columns.ts';
import type { IdleCause } from './explanation.ts';
import type { FactBatch, Labels } from './facts.ts';
import type { Process } from './host.ts';
import { NONE, Pieces } from './layer.ts';
import { isFrameworkRange } from './roles.ts';
import { firstFrom } from './time-order.ts';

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

/** Takes one GPU's gaps in time order. */
export class IdleJudge {
  readonly #pieces = new Pieces();
  readonly #blocked = new Pieces();
  readonly #columns: TraceColumns;
  readonly #labels: Labels;
  readonly #facts: FactBatch;
  readonly #gpu: number;
  #work = NO_SPANS;
  /** Waits that ended before this are not all known, or came before the GPU's first work. */
  #sinceNs = -Infinity;
  #lastWaitEndNs = NaN;
  /** How far ahead the host would still be, had it not spent its last wait blocked. */
  #leadNs = -Infinity;

  constructor(columns: TraceColumns, labels: Labels, facts: FactBatch, gpu: number) {
    this.#columns = columns;
    this.#labels = labels;
    this.#facts = facts;
    this.#gpu = gpu;
  }

  /** For each window, whose columns hold every span from `fromNs` on. */
  enter(work: Spans, fromNs: number): void {
    this.#work = work;
    this.#sinceNs = Math.max(fromNs, this.#columns.startNs[work[0]]);
  }

  /** Adds a fact for each of the gap's pieces up to `endNs`. */
  charge({ process, startNs }: Gap, tag: IdleTag, endNs: number): void {
    if (!process) return this.#facts.add(this.#labelOf(tag, NONE), startNs, endNs);
    if (!isHostLate(tag) || process.blockers.isEmpty)
      return this.#chargeUnblocked(process, tag, this.#pieces.start(process.namers, startNs, endNs));
    for (const piece = this.#blocked.start([process.blockers], startNs, endNs); piece.next();) {
      const { span: blocker, fromNs, toNs } = piece;
      if (blocker === NONE) this.#chargeUnblocked(process, tag, this.#pieces.start(process.namers, fromNs, toNs));
      else this.#chargeBlocker(blocker, this.#pieces.start([process.ranges], fromNs, toNs));
    }
  }

  /** Ask once for each gap. */
  causeOf(gap: Gap): IdleTag {
    const ns = gap.endNs - gap.startNs;
    if (this.#wasQueued(gap)) return ns < TURNAROUND_NS ? 'turnaround' : 'queued';
    const followsWait = this.#followsWait(gap);
    const leadNs = this.#leadNs;
    this.#leadNs -= ns;
    return (ns >= QUIET_NS && this.#causeOfLong(gap, leadNs)) || (followsWait || leadNs > 0 ? 'sync' : 'launch');
  }

  #causeOfLong(gap: Gap, leadNs: number): IdleTag | undefined {
    const ns = gap.endNs - gap.startNs;
    const quiet = this.#longestQuiet(gap);
    const isOneSpan = quiet.span !== NONE && quiet.ns > ns / 2;
    const isLaunchCall = isOneSpan && quiet.span === gap.launch;
    if (isLaunchCall && this.#columns.kind(this.#work[gap.next]) === 'copy') return 'copy';
    if (isOneSpan && this.#columns.role(quiet.span) === 'wait') return 'sync';
    const isQuiet = quiet.ns >= QUIET_NS && quiet.ns > ns / 2 && !this.#isFrameworkLaunching(quiet.span, gap);
    const isOtherWork = ns >= LONG_NS || (isQuiet && leadNs < ns);
    return (isLaunchCall ? ns >= SLOWEST_LAUNCH_NS : isOtherWork) ? 'host' : undefined;
  }

  /** `span` is the host's to name it after. */
  #labelOf(tag: IdleTag, span: number): number {
    return this.#labels.idOf('idle', this.#gpu, tag, span === NONE ? 0 : this.#columns.name[span]);
  }

  #chargeUnblocked(process: Process, tag: IdleTag, piece: Pieces): void {
    const isLate = isHostLate(tag);
    while (piece.next()) {
      const cause = isLate && this.#isHostOnly(piece.span, process) ? 'host' : tag;
      this.#facts.add(this.#labelOf(cause, piece.span), piece.fromNs, piece.toNs);
    }
  }

  #chargeBlocker(blocker: number, range: Pieces): void {
    const cause = this.#columns.role(blocker) as IdleCause;
    while (range.next())
      this.#facts.add(this.#labelOf(cause, range.span === NONE ? blocker : range.span), range.fromNs, range.toNs);
  }

  #wasQueued({ startNs, endNs, launch, previousLaunch, process }: Gap): boolean {
    if (launch === NONE || this.#startsIn(process!.submissions, startNs, endNs)) return false;
    return launch === previousLaunch || this.#columns.endNs[launch] <= startNs;
  }

  /** Whether it lies among the first launches after a wait. It also notes the lead that the wait has cost. */
  #followsWait({ process, next, endNs: gapEndNs }: Gap): boolean {
    const { startNs, endNs } = this.#columns;
    if (!process) return this.#followsReadback(next);
    const wait = process.waitBefore(gapEndNs);
    if (wait === NONE || endNs[wait] <= this.#sinceNs) return false;
    if (endNs[wait] !== this.#lastWaitEndNs) {
      this.#lastWaitEndNs = endNs[wait];
      this.#leadNs = endNs[wait] - startNs[wait];
    }
    return next < LAUNCHES_AFTER_WAIT || startNs[this.#work[next - LAUNCHES_AFTER_WAIT]] < endNs[wait];
  }

  /** With no host calls to go by, a copy to the host is the sign of a wait. */
  #followsReadback(next: number): boolean {
    for (let at = Math.max(0, next - LAUNCHES_AFTER_WAIT); at < next; at++)
      if (this.#columns.readback[this.#work[at]]) return true;
    return false;
  }

  /** The longest piece of a gap in which no call or operator starts or ends, and the one that it lies in. */
  #longestQuiet({ process, startNs, endNs }: Gap): { span: number; ns: number } {
    const longest = { span: NONE, ns: -Infinity };
    const piece = this.#pieces.start(process ? [process.calls, process.operators] : [], startNs, endNs);
    while (piece.next()) {
      if (piece.toNs - piece.fromNs <= longest.ns) continue;
      longest.span = piece.span;
      longest.ns = piece.toNs - piece.fromNs;
    }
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
    const first = firstFrom(startNs, spans, fromNs);
    return first < spans.length && startNs[spans[first]] < toNs;
  }
}

// What the spans of one log have in common, made once for each kind of launch and call.
import { remember } from '../../shared/base/remember.ts';
import { provenanceOf } from '../../shared/model/reading.ts';
import type { SpanRole, SpanType } from '../../shared/model/span.ts';
import { roleOfRange } from '../../shared/trace/roles.ts';
import type { TracePlan } from '../../shared/api/tracing.ts';
import type { Binaries } from './binaries.ts';
import type { Definitions, Name, Queue } from './definitions.ts';
import type { LaunchCounts } from './launch-counts.ts';

/** As native/trace-log/log.h numbers them. */
const ROLES: SpanRole[] = ['range', 'launch', 'wait', 'compile', 'allocate', 'call'];
/** Three numbers of groups, then three sizes of a group. */
const SIZES = 6;
/** A program's launches may all differ in size. */
const MAX_REMEMBERED = 20_000;
const RECENT_NAMES = 1024;

export interface LaunchForm {
  kind: 'kernel' | 'copy';
  /** Its duration is the device's, but its start is an estimate. */
  isEstimated: boolean;
  hasBytes: boolean;
}

interface KnownLaunch extends LaunchForm {
  name: Name;
  queue: Queue;
  sizes: Uint32Array;
  type: SpanType;
}

/** oneDNN and oneCCL give their tasks bare names, such as `matmul`, and say the rest in the ITT domain. */
function rangeOf({ text, details: { domain } }: Name): { name: string; role: SpanRole } {
  const library = /^(dnnl|oneCCL)::/.exec(String(domain))?.[0] ?? '';
  const name = library + text;
  return { name, role: domain === 'dnnl::primitive::create' ? 'compile' : roleOfRange(name) };
}

function shapeOf(sizes: number[]): { global?: string; local?: string } {
  const [groups, local] = [sizes.slice(0, 3), sizes.slice(3)];
  return {
    ...(groups.some(Boolean) && { global: groups.map((count, axis) => count * (local[axis] || 1)).join(' × ') }),
    ...(local.some(Boolean) && { local: local.join(' × ') }),
  };
}

function isSame(known: KnownLaunch, queue: Queue, form: LaunchForm, words: Uint32Array, at: number): boolean {
  if (known.queue !== queue || known.isEstimated !== form.isEstimated || known.hasBytes !== form.hasBytes) return false;
  for (let size = 0; size < SIZES; size++) if (known.sizes[size] !== words[at + size]) return false;
  return true;
}

interface Shared {
  plan: TracePlan;
  binaries: Binaries;
  counts: LaunchCounts;
}

export class SpanTypes {
  readonly #defined: Definitions;
  readonly #trace: Shared;
  readonly #calls = new Map<string, SpanType>();
  readonly #launches = new Map<string, KnownLaunch>();
  /** By a name's number, what it last had, which its next span mostly has too. */
  readonly #lastCalls: ({ name: Name; key: number; type: SpanType } | undefined)[] = Array.from({
    length: RECENT_NAMES,
  });
  readonly #lastLaunches: (KnownLaunch | undefined)[] = Array.from({ length: RECENT_NAMES });
  #remembered = 0;

  constructor(defined: Definitions, trace: Shared) {
    this.#defined = defined;
    this.#trace = trace;
  }

  onHost(lane: string, name: string, role: SpanRole, details?: SpanType['details']): SpanType {
    const { process, rank } = this.#defined;
    const provenance = provenanceOf({ simulated: this.#trace.plan.simulator !== undefined });
    return {
      kind: 'host',
      device: process,
      deviceName: process,
      tile: null,
      lane,
      rank,
      provenance,
      name,
      role,
      details,
    };
  }

  /** Its spans have one number if they have bytes. */
  ofCall(name: Name, thread: number, role: number, hasBytes: boolean): SpanType {
    const key = (thread * ROLES.length + role) * 2 + Number(hasBytes);
    const last = this.#lastCalls[name.id % RECENT_NAMES];
    return last?.name === name && last.key === key ? last.type : this.#findCall(name, key, thread, role, hasBytes);
  }

  /** Its spans' numbers are the delay from the submission and, if they have bytes, those and the bandwidth. */
  ofLaunch(name: Name, queue: Queue, form: LaunchForm, words: Uint32Array, at: number): SpanType {
    const last = this.#lastLaunches[name.id % RECENT_NAMES];
    if (last?.name === name && isSame(last, queue, form, words, at)) return last.type;
    return this.#findLaunch(name, queue, form, words.slice(at, at + SIZES));
  }

  #findCall(name: Name, key: number, thread: number, role: number, hasBytes: boolean): SpanType {
    const type = remember(this.#calls, `${name.id} ${key}`, () => {
      this.#makeRoom();
      const details = { ...name.details, ...(hasBytes && { bytes: null }) };
      const own = ROLES[role] === 'range' ? rangeOf(name) : { name: name.text, role: ROLES[role] };
      return this.onHost(`Thread ${thread}`, own.name, own.role, Object.keys(details).length > 0 ? details : undefined);
    });
    this.#lastCalls[name.id % RECENT_NAMES] = { name, key, type };
    return type;
  }

  #findLaunch(name: Name, queue: Queue, form: LaunchForm, sizes: Uint32Array): SpanType {
    const { kind, isEstimated, hasBytes } = form;
    const key = `${name.id} ${queue.number} ${isEstimated} ${hasBytes} ${sizes.join()}`;
    const known = remember(this.#launches, key, () => {
      return { kind, isEstimated, hasBytes, name, queue, sizes, type: this.#describe(name, queue, form, [...sizes]) };
    });
    this.#lastLaunches[name.id % RECENT_NAMES] = known;
    return known.type;
  }

  #describe(name: Name, queue: Queue, { kind, isEstimated, hasBytes }: LaunchForm, sizes: number[]): SpanType {
    this.#makeRoom();
    const { program, pid, rank } = this.#defined;
    const { engine, number, ...place } = queue;
    const { binary, symbol, address, ...facts } = name.details;
    const { spillBytes, privateBytes, ...alwaysKnown } = facts;
    this.#trace.binaries.noteLaunch(name, queue.device);
    // The simulator runs its kernels on the host's cores.
    const isSimulated = place.provenance === 'simulated';
    if (!isSimulated) this.#trace.counts.noteSpill(name.text, Number(spillBytes ?? 0));
    const details = {
      ...shapeOf(sizes),
      submitDelayNs: null,
      ...(hasBytes && { bytes: null, bytesPerSecond: null }),
      ...(isSimulated ? alwaysKnown : facts),
      ...{ queue: number, pid },
      ...(isEstimated && { start: 'estimated' }),
    };
    return { ...place, kind, name: name.text, lane: `${program} ${pid}, ${engine}`, rank, details };
  }

  #makeRoom(): void {
    if (++this.#remembered < MAX_REMEMBERED) return;
    this.#remembered = 0;
    this.#calls.clear();
    this.#launches.clear();
  }
}

// What the spans of one log have in common, made once for each kind of launch and call.
import { remember } from '../../shared/base/remember.ts';
import { provenanceOf } from '../../shared/model/reading.ts';
import type { SpanRole, SpanType } from '../../shared/model/span.ts';
import { roleOfRange } from '../../shared/trace/roles.ts';
import type { TracePlan } from '../../shared/api/tracing.ts';
import type { Binaries } from './binaries.ts';
import type { Definitions, Name, Queue } from './definitions.ts';

/** As native/trace-log/log.h numbers them. */
const ROLES: SpanRole[] = ['range', 'launch', 'wait', 'compile', 'allocate', 'call'];
/** Three numbers of groups, then three sizes of a group. */
const SIZES = 6;
/** A program's launches may all differ in size. */
const MAX_REMEMBERED = 20_000;

export interface LaunchForm {
  kind: 'kernel' | 'copy';
  /** Its duration is the device's, but its start is an estimate. */
  isEstimated: boolean;
  hasBytes: boolean;
}

interface KnownLaunch extends LaunchForm {
  queue: Queue;
  sizes: number[];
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

export class SpanTypes {
  readonly #defined: Definitions;
  readonly #trace: { plan: TracePlan; binaries: Binaries };
  readonly #calls = new Map<Name, Map<number, SpanType>>();
  readonly #launches = new Map<Name, { last: KnownLaunch; all: Map<string, KnownLaunch> }>();
  #remembered = 0;

  constructor(defined: Definitions, trace: { plan: TracePlan; binaries: Binaries }) {
    this.#defined = defined;
    this.#trace = trace;
  }

  onHost(lane: string): Omit<SpanType, 'name'> {
    const { process, rank } = this.#defined;
    const provenance = provenanceOf({ simulated: this.#trace.plan.simulator !== undefined });
    return { kind: 'host', device: process, deviceName: process, tile: null, lane, rank, provenance };
  }

  /** Its spans have one number if they have bytes. */
  ofCall(name: Name, thread: number, role: number, hasBytes: boolean): SpanType {
    const key = (thread * ROLES.length + role) * 2 + Number(hasBytes);
    const known = this.#calls.get(name)?.get(key);
    if (known) return known;
    this.#makeRoom();
    const details = { ...name.details, ...(hasBytes && { bytes: null }) };
    const type: SpanType = {
      ...this.onHost(`Thread ${thread}`),
      ...(ROLES[role] === 'range' ? rangeOf(name) : { name: name.text, role: ROLES[role] }),
      details: Object.keys(details).length > 0 ? details : undefined,
    };
    remember(this.#calls, name, () => new Map()).set(key, type);
    return type;
  }

  /** Its spans' numbers are the delay from the submission and, if they have bytes, those and the bandwidth. */
  ofLaunch(name: Name, queue: Queue, form: LaunchForm, words: Uint32Array, at: number): SpanType {
    const known = this.#launches.get(name);
    if (known && isSame(known.last, queue, form, words, at)) return known.last.type;
    const sizes = Array.from(words.subarray(at, at + SIZES));
    const key = `${queue.number} ${form.isEstimated} ${form.hasBytes} ${sizes.join()}`;
    const all = known?.all ?? new Map<string, KnownLaunch>();
    const last = remember(all, key, () => ({ ...form, queue, sizes, type: this.#describe(name, queue, form, sizes) }));
    this.#launches.set(name, { last, all });
    return last.type;
  }

  #describe(name: Name, queue: Queue, { kind, isEstimated, hasBytes }: LaunchForm, sizes: number[]): SpanType {
    this.#makeRoom();
    const { program, pid, rank } = this.#defined;
    const { engine, number, ...place } = queue;
    const { binary, symbol, address, ...facts } = name.details;
    const { spillBytes, privateBytes, ...alwaysKnown } = facts;
    this.#trace.binaries.noteLaunch(name, queue.device);
    const details = {
      ...shapeOf(sizes),
      submitDelayNs: null,
      ...(hasBytes && { bytes: null, bytesPerSecond: null }),
      // The simulator runs its kernels on the host's cores.
      ...(place.provenance === 'simulated' ? alwaysKnown : facts),
      ...{ queue: number, pid },
      ...(isEstimated && { start: 'estimated' }),
    };
    return { ...place, kind, name: name.text, lane: `${program} ${pid}, ${engine}`, rank, details };
  }

  #makeRoom(): void {
    if (++this.#remembered < MAX_REMEMBERED) return;
    this.#remembered = 0;
    this.#calls.clear();
    for (const { all } of this.#launches.values()) all.clear();
  }
}

import type { KernelDevice, KernelFacts } from '../../../../shared/kernels/device.ts';
import type { Launch } from '../../../../shared/kernels/launch.ts';
import type { MixAccess } from '../../../../shared/kernels/mix/access.ts';
import type { MixResult } from '../../../../shared/kernels/mix/result.ts';
import type { Fix, KernelFinding } from '../../../../shared/verdict/evidence.ts';
import { listed } from '../../../../shared/base/words.ts';
import type { Step } from '../../arguments/bind.ts';
import type { PreparedLaunch } from '../../run/prepare.ts';
import type { Access } from '../code/accesses.ts';
import type { KernelCode } from '../code/kernel-code.ts';
import { Unsuitable, type Node } from '../code/syntax.ts';
import { Taint } from '../code/taint.ts';

/** The launch that is experimented on, and what is known of it. */
export interface Subject {
  launch: Launch;
  prepared: PreparedLaunch;
  hardware: KernelDevice;
  facts: KernelFacts;
  /** The lanes of a hardware thread. */
  width: number;
  findings: KernelFinding[];
  mix?: MixResult;
  /** Of the launch, or of the same text with other sizes. It throws `Unsuitable` if clang cannot read the kernel. */
  code(step?: Step): Promise<KernelCode>;
  /** The launch with a change made, just as applying it would. */
  prepare(change: Fix['launch']): Promise<PreparedLaunch>;
}

export interface Variant {
  /** What was done, in the imperative. It is the title of its fix. */
  change: string;
  text: string;
  options?: string[];
  step: Step;
  /** Whether it is a `Rewrite`, which takes a scratch buffer. */
  isRewritten?: boolean;
  /** The user's to apply, if the outputs turn out the same. */
  fix?: Fix['launch'];
  /** With other outputs it did other work, and its time means nothing. */
  needsSameOutputs?: boolean;
  /** It may leave some of the flaw, so that a small gain does not clear the kernel. */
  isPartial?: boolean;
  /** Set if it cures several flaws at once, to the kinds that its gain is mainly from. It only lowers the others' bounds. */
  mainKinds?: string[];
  /** Whether the compiler's answer shows the flaw gone. */
  isCured?(facts: KernelFacts): boolean;
}

/** One way of testing a cause. */
export interface Design {
  /** The kinds of finding that its gain belongs to. Empty if the subject gives no reason to try it. */
  kinds(subject: Subject): string[];
  /** What it would do, for when it cannot. */
  change: string;
  /** Set if its variants have a `fix`. The others stand in for changes that matter only to a GPU. */
  keepsOutputs?: boolean;
  /** Set if its fix cures the flaw by construction, and so can be offered without a GPU to time it on. */
  isSureCure?: boolean;
  variants(subject: Subject): Promise<Variant[]>;
}

export const suspected =
  (...kinds: string[]): Design['kinds'] =>
  ({ findings }) =>
    kinds.filter((kind) => findings.some((finding) => finding.kind === kind));

export interface Blamed {
  access: Access;
  counted: MixAccess;
}

/** The accesses in the code for some of those that the mix counted, each once. */
export function locate(code: KernelCode, counted: MixAccess[]): Blamed[] {
  const busiestLast = counted.toSorted((a, b) => a.issues - b.issues);
  const pairs = busiestLast.flatMap((one) => code.accessesAt(one).map((access) => [access, one] as const));
  if (pairs.length === 0) throw new Unsuitable('its accesses were not found in the source');
  return [...new Map(pairs)].map(([access, one]) => ({ access, counted: one }));
}

/** What follows from sending these accesses elsewhere. */
export function taintOfMoving(code: KernelCode, blamed: Blamed[]): Taint {
  const accesses = blamed.map(({ access }) => access);
  return new Taint(
    code,
    accesses.filter(({ reads }) => reads).map(({ node }) => node),
    accesses.filter(({ writes }) => writes).flatMap((access) => code.memoryOf(access)),
  );
}

export function checked(taint: Taint, ends?: (loop: Node) => boolean): Taint {
  const hazard = taint.hazard(ends);
  if (hazard) throw new Unsuitable(hazard);
  return taint;
}

/** Those that can be moved safely. One that holds a loop's count, for instance, stays where it is. */
export function movable(code: KernelCode, blamed: Blamed[]): Blamed[] {
  const hazard = taintOfMoving(code, blamed).hazard();
  const safe = hazard ? blamed.filter((one) => !taintOfMoving(code, [one]).hazard()) : blamed;
  if (safe.length === 0) throw new Unsuitable(hazard);
  return safe;
}

/** In bytes, if one distance between neighbouring lanes holds for most of an access's issues. */
export function strideOf({ strides: [commonest] }: MixAccess): number | undefined {
  return commonest?.bytes && commonest.share >= 0.5 ? Math.abs(commonest.bytes) : undefined;
}

export const elementBytesOf = ({ bytes, lanes }: MixAccess): number => Math.round(bytes / lanes);

export const buffersOf = (blamed: Blamed[]): string =>
  listed([...new Set(blamed.map(({ counted }) => counted.buffer))]);

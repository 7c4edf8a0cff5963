// Shares each work-group's main loop among several work-groups. That fills a device, and shortens the longest of them.
import { clamp, product, sumOf } from '../../../../shared/base/numbers.ts';
import { issued } from '../../../../shared/kernels/mix/stats.ts';
import { groupCount } from '../../arguments/geometry.ts';
import type { KernelCode } from '../code/kernel-code.ts';
import { adjustRange, countedLoop, type CountedLoop } from '../code/loops.ts';
import { Rewrite, type Rewritten } from '../code/rewrite.ts';
import { Unsuitable, ancestors, contains, type Node } from '../code/syntax.ts';
import { Taint, isInLoopHeader } from '../code/taint.ts';
import { checked, suspected, type Design, type Subject } from './variant.ts';

export const TOO_FEW_THREADS = ['small-launch', 'idle-cores', 'last-wave'];
const UNEVEN = ['stragglers', 'uneven-cores'];
/** Of the busiest loop's instructions, from which another loop is split too. */
const NOTABLE_SHARE = 0.1;
/** Each added work-group repeats what lies outside the loops, which hides the gain unless they hold this share. */
const MOST_OF_THE_WORK = 0.7;
const MOST_GROUPS = 2 ** 20;

/** The power of two by which the launch would fill the device. */
export function shortfallOf({ hardware: { cores, slotsPerCore = 1 }, prepared: { main }, width }: Subject): number {
  const threads = groupCount(main) * Math.ceil(product(main.local) / width);
  return 2 ** Math.max(0, Math.round(Math.log2((cores * slotsPerCore) / threads)));
}

/** 0 if none of these kinds was found. */
const boundOf = ({ findings }: Subject, kinds: string[]): number =>
  Math.max(0, ...findings.map(({ kind, speedup }) => (kinds.includes(kind) ? (speedup ?? 1) : 0)));

const instructionsIn = (code: KernelCode, { mix }: Subject, { loop }: CountedLoop): number =>
  sumOf(mix?.lines ?? [], (line) => (code.holdsLine(loop, line.line) ? issued(line) : 0));

/** They lie in one function, so that none runs within another. */
export function mainLoops(code: KernelCode, subject: Subject, leastShare = NOTABLE_SHARE): CountedLoop[] {
  const counted = code.nodes.flatMap((node) => countedLoop(code, node) ?? []);
  const workIn = (loop: CountedLoop): number => instructionsIn(code, subject, loop);
  const outermost = counted
    .filter(({ loop }) => !counted.some((other) => other.loop !== loop && contains(other.loop, loop)))
    .sort((a, b) => workIn(b) - workIn(a));
  const functionOf = ({ loop }: CountedLoop): Node | undefined => ancestors(loop).at(-1);
  const [busiest] = outermost;
  if (!busiest) throw new Unsuitable('the kernel has no counted loop to share out');
  return outermost.filter(
    (one) => functionOf(one) === functionOf(busiest) && workIn(one) >= leastShare * workIn(busiest),
  );
}

/** Expressions for what a work-group of the variant does. */
interface Share {
  /** The id in dimension 0 of the original's work-group that it stands for. */
  group: string;
  /** Which part of that one's turns it makes, and the logarithm of the number of parts. */
  part: string;
  shift: string;
}

/** Neighbouring work-groups share one of the original's. The setting is the logarithm of how many. */
const EVENLY: Share = {
  group: 'get_group_id(0) >> zescope->setting',
  part: 'get_group_id(0) & ((1u << zescope->setting) - 1)',
  shift: 'zescope->setting',
};

function shareIds(rewrite: Rewrite, { group }: Share): void {
  // The sizes stay unknown to the compiler, as they are in the original.
  const { global, local } = rewrite.code.step;
  const inFirst = (name: string, value: string): string => `(axis ? ${name}(axis) : ${value})`;
  const bodies = {
    get_group_id: inFirst('get_group_id', group),
    get_num_groups: inFirst('get_num_groups', `${global[0] / local[0]} + zescope->zero`),
    get_global_size: inFirst('get_global_size', `${global[0]} + zescope->zero`),
    get_global_id: `${inFirst('get_group_id', group)} * get_local_size(axis) + get_local_id(axis)`,
  };
  for (const [name, body] of Object.entries(bodies))
    rewrite.macro(name, 'axis', `${rewrite.define('size_t', 'uint axis', `return ${body};`)}(axis, zescope)`);
  const linear = 'get_global_id(0) + get_global_size(0) * (get_global_id(1) + get_global_size(1) * get_global_id(2))';
  rewrite.macro('get_global_linear_id', '', `(${linear})`);
}

/** What a loop carries from turn to turn changes, and so does whatever several work-groups now write. */
function taintOfSplitting(code: KernelCode, loops: CountedLoop[]): Taint {
  const carried = loops.flatMap(({ loop, counter }) =>
    code.flows
      .filter(({ at }) => contains(loop, at) && !isInLoopHeader(at))
      .flatMap((flow) => code.storedBy(flow))
      .filter((cell) => cell !== code.cellOf(counter) && !(cell.declaration && contains(loop, cell.declaration))),
  );
  const written = code.accesses.filter(({ writes }) => writes).flatMap((access) => code.memoryOf(access));
  return new Taint(code, [], [...carried, ...written.filter(({ space }) => space === 'global')]);
}

export function shareLoops(rewrite: Rewrite, loops: CountedLoop[], share: Share): Rewritten {
  const part = rewrite.define('uint', '', `return ${share.part};`);
  const turns = rewrite.define('uint', 'uint range, uint step', `return ((range - 1) / step >> ${share.shift}) + 1;`);
  const length = rewrite.field('long');
  shareIds(rewrite, share);
  for (const loop of loops)
    adjustRange(rewrite, loop, (at, end) => {
      const own = `${length} = ${at} < ${end} ? (long)${turns}(${end} - ${at}, ${loop.step}, zescope) * (${loop.step}) : 0`;
      const from = `${at} = ${length} ? min((long)${end}, (long)${at} + ${part}(zescope) * ${length}) : ${at}`;
      return `${own}, ${from}, ${end} = min((long)${end}, (long)${at} + ${length})`;
    });
  return rewrite.finish(checked(taintOfSplitting(rewrite.code, loops)));
}

export const split: Design = {
  kinds: suspected(...UNEVEN, ...TOO_FEW_THREADS),
  change: 'Share the main loop among more work-groups',
  async variants(subject) {
    const code = await subject.code();
    const loops = mainLoops(code, subject);
    const { text, stepFor } = shareLoops(new Rewrite(code, subject.width), loops, EVENLY);

    const { step } = code;
    const shortfall = shortfallOf(subject);
    const isUneven = boundOf(subject, UNEVEN) > boundOf(subject, TOO_FEW_THREADS);
    const wanted = isUneven ? [4, 16, 64] : [1 / 16, 1 / 4, 1, 4].map((by) => by * shortfall);
    const shared = sumOf(loops, (loop) => instructionsIn(code, subject, loop));
    const isPartial = !subject.mix || shared < MOST_OF_THE_WORK * issued(subject.mix.stats);
    const most = 2 ** Math.max(1, Math.floor(Math.log2(MOST_GROUPS / groupCount(step))));
    return [...new Set(wanted.map((parts) => clamp(parts, 2, most)))].map((parts) => ({
      change: `Share the loop at line ${code.tokenAt(loops[0].loop.start).line} among ${parts} times as many work-groups`,
      text,
      step: stepFor({ ...step, global: step.global.with(0, step.global[0] * parts) }, Math.log2(parts)),
      isRewritten: true,
      isPartial,
      mainKinds: isUneven ? UNEVEN : TOO_FEW_THREADS,
    }));
  },
};

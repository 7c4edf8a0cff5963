// The same kernel with other local and global sizes.
import { product } from '../../../../shared/base/numbers.ts';
import { remember } from '../../../../shared/base/remember.ts';
import type { Fix } from '../../../../shared/verdict/evidence.ts';
import { ZescopeError } from '../../../../shared/base/errors.ts';
import { groupCount } from '../../arguments/geometry.ts';
import { codeOf, outline } from '../../source/outline.ts';
import { Rewrite } from '../code/rewrite.ts';
import { TOO_FEW_THREADS, shortfallOf } from './split.ts';
import { suspected, type Design, type Subject, type Variant } from './variant.ts';

/** The sizes to aim for, by the number of dimensions, the likeliest first. */
const SHAPES = ['256 128 512 1024', '32,8 16,16 256,1 32,16', '32,4,2 8,8,4 128,2,1'].map((list) =>
  list.split(' ').map((shape) => shape.split(',').map(Number)),
);
/** Smaller work-groups are worth a build, or a CPU's time, to test. */
const SMALL_GROUP = { gpu: 64, cpu: 16 };
const KNOWS_ITS_GROUP = /^(__)?local$|^get_(local|group|num_groups|enqueued)|barrier|(sub|work)_group/;

const words = new WeakMap<Subject['prepared'], string[]>();
const wordsOf = ({ prepared }: Subject): string[] =>
  remember(words, prepared, () => codeOf(outline(prepared.plain), prepared.main.kernel));

/** Whether no work-item can tell which work-group it is in. */
export const ignoresGroups = (subject: Subject): boolean =>
  !wordsOf(subject).some((word) => KNOWS_ITS_GROUP.test(word));

/** Near a shape, the size that divides the global size and fills most lanes. */
function fitted(shape: number[], { prepared, hardware, facts, width }: Subject): number[] {
  // NVIDIA's driver gives no limit for a kernel, and refuses a work-group whose registers do not fit.
  const byRegisters = Math.floor((hardware.registersPerCore ?? Infinity) / 8 / Math.ceil((facts.registers ?? 1) / 8));
  let room = Math.min(product(shape), facts.maxGroupSize ?? hardware.maxGroupSize, byRegisters);
  return prepared.main.global.map((size, axis) => {
    const most = Math.min(shape[axis], room, hardware.maxLocalSizes[axis]);
    const divisors = Array.from({ length: most }, (_, less) => most - less).filter((one) => size % one === 0);
    const local = divisors.find((one) => axis === 0 && one % width === 0 && one > most / 4) ?? divisors[0];
    room = Math.floor(room / local);
    return local;
  });
}

/** A kernel that may count on its sizes runs with every access bounded. Sizes that the launch refuses are left out. */
async function resized(subject: Subject, change: string, fix: Fix['launch'], isSafe: boolean): Promise<Variant[]> {
  const prepared = await subject.prepare(fix).catch((error: unknown) => {
    if (!(error instanceof ZescopeError) || error.kind !== 'input') throw error;
  });
  if (!prepared) return [];
  const common = { change, fix, needsSameOutputs: true, isPartial: true };
  if (isSafe) return [{ ...common, text: prepared.plain, step: prepared.main }];
  const { text, stepFor } = new Rewrite(await subject.code(prepared.main), subject.width).finish('all');
  return [{ ...common, text, step: stepFor(prepared.main), isRewritten: true }];
}

function causeOf(subject: Subject): string[] {
  const { prepared, hardware, width } = subject;
  const { local } = prepared.main;
  if (hardware.dialect === 'cpu' && product(local) >= SMALL_GROUP.cpu) return [];
  const causes = [
    suspected('simd-lanes')(subject),
    groupCount(prepared.main) < hardware.cores ? suspected(...TOO_FEW_THREADS)(subject) : [],
    local.length > 1 && local[0] <= width / 8 ? suspected('uncoalesced')(subject) : [],
    product(local) < SMALL_GROUP.gpu ? ['occupancy'] : [],
  ];
  return causes.find((kinds) => kinds.length > 0) ?? (ignoresGroups(subject) ? ['occupancy'] : []);
}

export const localSizes: Design = {
  kinds: causeOf,
  change: 'Use another local size',
  keepsOutputs: true,
  async variants(subject) {
    const { local } = subject.prepared.main;
    const isFree = ignoresGroups(subject);
    // A CPU's runtime compiles for each size, and so do we for a kernel that needs bounds.
    const shapes = SHAPES[local.length - 1].slice(0, isFree && subject.hardware.dialect !== 'cpu' ? undefined : 1);
    const sizes = new Map(shapes.map((shape) => fitted(shape, subject)).map((size) => [size.join(), size]));
    sizes.delete(local.join());
    const made = [...sizes].map(([name, size]) =>
      resized(subject, `Use the local size ${name}`, { local: size }, isFree),
    );
    const isTheFlaw = product(local) < SMALL_GROUP.gpu || suspected('simd-lanes')(subject).length > 0;
    return (await Promise.all(made)).flat().map((variant) => ({ ...variant, isPartial: !isTheFlaw || !isFree }));
  },
};

/** For a kernel that divides its work by the number of work-items, however many there are. */
export const moreWorkItems: Design = {
  kinds: (subject) =>
    shortfallOf(subject) > 1 && wordsOf(subject).some((word) => /^get_(global_size|num_groups)$/.test(word))
      ? suspected(...TOO_FEW_THREADS)(subject)
      : [],
  change: 'Launch more work-items',
  keepsOutputs: true,
  variants(subject) {
    const { global, local } = subject.prepared.main;
    const larger = global.with(0, global[0] * shortfallOf(subject));
    return resized(subject, `Use the global size ${larger.join()}`, { global: larger, local }, false);
  },
};

import type { KernelDevice } from '../../../shared/kernels/device.ts';
import type { LaunchStep, Sizes } from '../../../shared/kernels/launch.ts';
import type { Signature } from '../../../shared/kernels/signature.ts';
import { product } from '../../../shared/base/numbers.ts';
import { badInput, fieldError, inField } from '../problem.ts';
import { evaluateCount, splitList, type Scope } from './expression.ts';

export interface Geometry {
  global: number[];
  local: number[];
}

type GroupLimits = Pick<KernelDevice, 'maxGroupSize' | 'maxLocalSizes'>;

/** The sizes to aim for when none is given, by the number of dimensions. */
const USUAL_LOCAL = [[256], [16, 16], [8, 8, 4]];

export const groupCount = ({ global, local }: Geometry): number => product(global) / product(local);

/** An expression for each dimension. */
export function sizeExpressions(sizes: Sizes): string[] {
  return Array.isArray(sizes) ? sizes.map(String) : splitList(String(sizes).replace(/^\s*\[(.*)\]\s*$/, '$1'));
}

function evaluateSizes(sizes: Sizes, scope: Scope): number[] {
  const items = sizeExpressions(sizes);
  if (items.length > 3) throw badInput(`there are ${items.length} dimensions, and at most 3 are possible.`);
  return items.map((item) => evaluateCount(item, scope));
}

/** zescope picks the size itself, since a driver could pick another for the probed kernel than for the plain one. */
function chooseLocal(global: number[], limits?: GroupLimits): number[] {
  let room = limits?.maxGroupSize ?? Infinity;
  return global.map((size, axis) => {
    let local = Math.min(size, room, USUAL_LOCAL[global.length - 1][axis], limits?.maxLocalSizes[axis] ?? Infinity);
    while (size % local !== 0) local--;
    room = Math.floor(room / local);
    return local;
  });
}

function checkLocal({ global, local }: Geometry, { name, requiredLocal }: Signature, limits?: GroupLimits): void {
  const refuse = (problem: string, fix?: string): Error =>
    fieldError('local', `The local size ${local.join()} ${problem}.`, fix);
  if (local.length !== global.length)
    throw refuse(`and the global size ${global.join()} differ in their number of dimensions`);
  if (requiredLocal?.some((size, axis) => size !== (local[axis] ?? 1))) {
    throw refuse(`is not the reqd_work_group_size of ${name}, ${requiredLocal.join()}`);
  }
  const uneven = local.findIndex((size, axis) => global[axis] % size !== 0);
  if (uneven >= 0) {
    const fix = `Round the global size up, as with roundup(${global[uneven]},${local[uneven]}), if the kernel checks its bounds.`;
    throw refuse(`does not divide the global size ${global.join()}`, fix);
  }
  if (!limits) return;
  if (product(local) > limits.maxGroupSize) {
    throw refuse(`makes work-groups of ${product(local)}, and the device’s limit is ${limits.maxGroupSize}`);
  }
  if (local.some((size, axis) => size > limits.maxLocalSizes[axis])) {
    throw refuse(`passes the device’s limits, ${limits.maxLocalSizes.join()}`);
  }
}

export function planGeometry(step: LaunchStep, kernel: Signature, scope: Scope, limits?: GroupLimits): Geometry {
  const global = inField('global', 'The global size', () => evaluateSizes(step.global, scope));
  const given = step.local === '' ? undefined : step.local;
  const local =
    given === undefined
      ? (kernel.requiredLocal?.slice(0, global.length) ?? chooseLocal(global, limits))
      : inField('local', 'The local size', () => evaluateSizes(given, scope));
  checkLocal({ global, local }, kernel, limits);
  if (groupCount({ global, local }) >= 2 ** 32) {
    throw fieldError('global', `The global size ${global.join()} makes more than the limit of 2^32 work-groups.`);
  }
  return { global, local };
}

const WIDEST_CPU_VECTOR = 16;

/** Whether a sub-group would hold work-items of several rows of its work-group. */
export const spansRows = (local: number[], width = WIDEST_CPU_VECTOR): boolean =>
  local[0] % width !== 0 && product(local) > local[0];

// An argument's bytes as a launch file gives them. `encodeValue` makes the same bytes again, but for a NaN's payload.
import type { ArgumentValue } from '../../../shared/kernels/launch.ts';
import type { Layout, Member, ScalarName } from '../../../shared/kernels/signature.ts';
import { SCALARS, leavesOf } from '../arguments/scalars.ts';

const DOUBLE_DIGITS = 17;

/** So that 0.1f reads 0.1, and not 0.10000000149011612. */
function shortest(value: number, scalar: ScalarName): number {
  const { size, get, set } = SCALARS[scalar];
  const view = new DataView(new ArrayBuffer(size));
  for (let digits = 1; digits < DOUBLE_DIGITS; digits++) {
    const rounded = Number(value.toPrecision(digits));
    set(view, 0, rounded);
    if (get(view, 0) === value) return rounded;
  }
  return value;
}

/** What a JSON number cannot hold is an expression. */
function decodeScalar(view: DataView, at: number, scalar: ScalarName): number | string {
  const value = SCALARS[scalar].get(view, at);
  if (SCALARS[scalar].range) return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (Number.isNaN(value)) return 'nan';
  if (!Number.isFinite(value)) return value < 0 ? '-inf' : 'inf';
  return Object.is(value, -0) ? '-0.0' : shortest(Number(value), scalar);
}

/** In a union, a NaN would overwrite the bits that another member gives exactly. */
function exactMembers(view: DataView, at: number, members: Member[]): Member[] {
  const isExact = (member: Member): boolean =>
    leavesOf(member.type, '', at + member.offset).every(
      ({ scalar, offset }) => !Number.isNaN(SCALARS[scalar].get(view, offset)),
    );
  const covers = (other: Member, { offset, type }: Member): boolean =>
    other.offset === offset && other.type.size >= type.size && isExact(other);
  return members.filter((member) => isExact(member) || !members.some((other) => covers(other, member)));
}

export function decodeValue(view: DataView, type: Layout, at = 0): ArgumentValue {
  switch (type.kind) {
    case 'scalar':
      return decodeScalar(view, at, type.scalar);
    case 'vector':
      return leavesOf(type, '', at).map(({ offset, scalar }) => decodeScalar(view, offset, scalar));
    case 'array':
      return Array.from({ length: type.length }, (_, index) =>
        decodeValue(view, type.element, at + index * type.element.size),
      );
    case 'struct':
      return Object.fromEntries(
        exactMembers(view, at, type.members).map((member) => [
          member.name,
          decodeValue(view, member.type, at + member.offset),
        ]),
      );
  }
}

import type { Layout, ScalarName } from '../../../shared/kernels/signature.ts';

export interface Scalar {
  size: number;
  /** NumPy's name, without the byte order. */
  dtype: string;
  /** Of an integer type. */
  range?: [bigint, bigint];
  get: (view: DataView, at: number) => number | bigint;
  /** Integers wrap. */
  set: (view: DataView, at: number, value: number | bigint) => void;
}

function halfToNumber(bits: number): number {
  const [sign, exponent, fraction] = [bits & 0x8000 ? -1 : 1, (bits >> 10) & 31, bits & 1023];
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24);
}

function numberToHalf(value: number): number {
  if (Number.isNaN(value)) return 0x7e00;
  const [sign, magnitude] = [value < 0 || Object.is(value, -0) ? 0x8000 : 0, Math.abs(value)];
  if (magnitude >= 65_520) return sign | 0x7c00;
  const exponent = Math.max(-14, Math.floor(Math.log2(magnitude)));
  const scaled = magnitude * 2 ** (10 - exponent);
  const nearestEven = scaled % 1 === 0.5 ? 2 * Math.round(scaled / 2) : Math.round(scaled);
  return sign | (((exponent + 14) << 10) + nearestEven);
}

const signed = (size: number): Pick<Scalar, 'size' | 'dtype' | 'range'> => {
  const limit = 1n << BigInt(8 * size - 1);
  return { size, dtype: `i${size}`, range: [-limit, limit - 1n] };
};
const unsigned = (size: number): ReturnType<typeof signed> => ({
  size,
  dtype: `u${size}`,
  range: [0n, (1n << BigInt(8 * size)) - 1n],
});
const set8: Scalar['set'] = (view, at, value) => view.setUint8(at, Number(value));
const set16: Scalar['set'] = (view, at, value) => view.setUint16(at, Number(value), true);
const set32: Scalar['set'] = (view, at, value) => view.setUint32(at, Number(value), true);
const set64: Scalar['set'] = (view, at, value) => view.setBigUint64(at, BigInt(value), true);

export const SCALARS: Record<ScalarName, Scalar> = {
  char: { ...signed(1), get: (view, at) => view.getInt8(at), set: set8 },
  uchar: { ...unsigned(1), get: (view, at) => view.getUint8(at), set: set8 },
  short: { ...signed(2), get: (view, at) => view.getInt16(at, true), set: set16 },
  ushort: { ...unsigned(2), get: (view, at) => view.getUint16(at, true), set: set16 },
  int: { ...signed(4), get: (view, at) => view.getInt32(at, true), set: set32 },
  uint: { ...unsigned(4), get: (view, at) => view.getUint32(at, true), set: set32 },
  long: { ...signed(8), get: (view, at) => view.getBigInt64(at, true), set: set64 },
  ulong: { ...unsigned(8), get: (view, at) => view.getBigUint64(at, true), set: set64 },
  half: {
    size: 2,
    dtype: 'f2',
    get: (view, at) => halfToNumber(view.getUint16(at, true)),
    set: (view, at, value) => view.setUint16(at, numberToHalf(Number(value)), true),
  },
  float: {
    size: 4,
    dtype: 'f4',
    get: (view, at) => view.getFloat32(at, true),
    set: (view, at, value) => view.setFloat32(at, Number(value), true),
  },
  double: {
    size: 8,
    dtype: 'f8',
    get: (view, at) => view.getFloat64(at, true),
    set: (view, at, value) => view.setFloat64(at, Number(value), true),
  },
};

/** One scalar in a value. */
export interface Leaf {
  /** Such as `position.x`. Empty if the value is itself a scalar. */
  path: string;
  offset: number;
  scalar: ScalarName;
}

/** Every scalar of a type, in order. Of members that overlap, as in a union, only the first counts. */
export function leavesOf(type: Layout, path = '', offset = 0): Leaf[] {
  const inside = (name: string): string => (path ? `${path}.${name}` : name);
  switch (type.kind) {
    case 'scalar':
      return [{ path, offset, scalar: type.scalar }];
    case 'vector':
      return Array.from({ length: type.length }, (_, lane) => ({
        path: inside(type.length <= 4 ? 'xyzw'[lane] : `s${lane.toString(16)}`),
        offset: offset + lane * SCALARS[type.scalar].size,
        scalar: type.scalar,
      }));
    case 'array':
      return Array.from({ length: type.length }, (_, at) =>
        leavesOf(type.element, `${path}[${at}]`, offset + at * type.element.size),
      ).flat();
    case 'struct':
      return type.members
        .filter((member, at) => type.members.findIndex((other) => other.offset === member.offset) === at)
        .flatMap((member) => leavesOf(member.type, inside(member.name), offset + member.offset));
  }
}

export function typeName(type: Layout): string {
  if (type.kind === 'struct') return 'struct';
  if (type.kind === 'array') return `${typeName(type.element)}[${type.length}]`;
  return type.kind === 'vector' ? `${type.scalar}${type.length}` : type.scalar;
}

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

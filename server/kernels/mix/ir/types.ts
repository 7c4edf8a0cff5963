import { roundUp } from '../../../../shared/base/numbers.ts';

/** One of LLVM's types, laid out for SPIR's 64-bit target. Images, samplers and events are pointers. */
export interface Type {
  kind: 'integer' | 'float' | 'pointer' | 'array' | 'struct' | 'void';
  /** Of a scalar, or of a vector's element. */
  bits: number;
  /** The elements of a vector or an array, and otherwise 1. */
  length: number;
  size: number;
  alignment: number;
  /** A pointer's address space. */
  space?: number;
  /** Of a vector or an array. */
  element?: Type;
  fields?: { type: Type; offset: number }[];
}

export const PRIVATE_SPACE = 0;
export const LOCAL_SPACE = 3;
export const GENERIC_SPACE = 4;

const bytesFor = (bits: number): number => 2 ** Math.ceil(Math.log2(Math.ceil(bits / 8)));

export function scalarType(kind: Type['kind'], bits: number, space?: number): Type {
  return { kind, bits, length: 1, size: bytesFor(bits), alignment: bytesFor(bits), space };
}

export const VOID: Type = { kind: 'void', bits: 0, length: 0, size: 0, alignment: 1 };

export function vectorType(element: Type, length: number): Type {
  const size = bytesFor(element.bits * length);
  return { ...element, length, size, alignment: size, element };
}

export function arrayType(element: Type, length: number): Type {
  return { kind: 'array', bits: 0, length, size: element.size * length, alignment: element.alignment, element };
}

export function structType(types: Type[], packed: boolean): Type {
  let size = 0;
  const fields = types.map((type) => {
    const offset = roundUp(size, packed ? 1 : type.alignment);
    size = offset + type.size;
    return { type, offset };
  });
  const alignment = packed ? 1 : Math.max(1, ...types.map((type) => type.alignment));
  return { kind: 'struct', bits: 0, length: fields.length, size: roundUp(size, alignment), alignment, fields };
}

export const isAggregate = ({ kind }: Type): boolean => kind === 'array' || kind === 'struct';

export function memberOf({ fields, element }: Type, index: number): { type: Type; offset: number } {
  return fields ? fields[index] : { type: element!, offset: index * element!.size };
}

/** How many scalars a value of the type is made of. */
export function scalarsIn({ fields, element, length }: Type): number {
  if (fields) return fields.reduce((sum, { type }) => sum + scalarsIn(type), 0);
  return length * (element ? scalarsIn(element) : 1);
}

import type { Geometry } from '../../arguments/geometry.ts';
import type { Type } from '../ir/types.ts';
import type { Graph, Issue, Pointer, Value } from '../machine/graph.ts';
import type { Objects } from '../machine/objects.ts';

export interface Image {
  /** In pixels, for each of its dimensions. */
  sizes: number[];
  /** Its channels in the order of memory, such as `bgra`. */
  channels: string;
  /** Of a channel. A normalized one is an integer that stands for a fraction. */
  encoding: 'float' | 'unorm' | 'snorm' | 'uint' | 'int';
  bits: number;
  /** OpenCL's numbers for its channels' order and type. */
  format: [order: number, type: number];
}

/** What built-in functions can know of the launch. */
export interface Surroundings extends Geometry {
  graph: Graph;
  objects: Objects;
  /** Of a sub-group. */
  width: number;
  /** By the address of their pixels. */
  images: Map<bigint, Image>;
}

export interface Call extends Surroundings {
  name: string;
  args: Value[][];
  types: Type[];
  result: Type;
  /** For each argument, whether it, or what it points to, is an unsigned integer. */
  unsigned: boolean[];
  /** Of the first argument that is a pointer, the bytes of what it points to. */
  pointeeBytes: number;
}

export type Lowered = Value[] | void;

export interface Builtin {
  /** Without the overload's mangling. What it captures goes to `lower` and `work`. */
  name: RegExp;
  /** By default `alu`. An access to memory counts by itself, and so is free here. */
  counts?: Issue['kind'] | 'free';
  lower: (call: Call, ...captured: string[]) => Lowered;
  work?: (call: Call, ...captured: string[]) => Issue['work'];
}

export const pointerAt = ({ args, types }: Call, at: number): Pointer => ({
  address: args[at][0],
  space: types[at].space,
});

export const oneOf = (names: string[]): RegExp => new RegExp(`^(${names.join('|')})$`);

/** The number that `Graph.narrow` takes for a suffix such as `_rtz`. */
export const roundingOf = (suffix = '_rte'): number => ['_rte', '_rtz', '_rtp', '_rtn'].indexOf(suffix);

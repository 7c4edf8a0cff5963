export type ScalarName =
  'char' | 'uchar' | 'short' | 'ushort' | 'int' | 'uint' | 'long' | 'ulong' | 'half' | 'float' | 'double';

export interface Member {
  name: string;
  offset: number;
  type: Layout;
}

/** A type as it lies in memory, with typedefs resolved. Sizes and offsets are in bytes. */
export type Layout = { size: number } & (
  | { kind: 'scalar'; scalar: ScalarName }
  | { kind: 'vector'; scalar: ScalarName; length: number }
  | { kind: 'array'; element: Layout; length: number }
  /** A union too, whose members overlap. */
  | { kind: 'struct'; members: Member[] }
);

export interface Parameter {
  name: string;
  /** As declared, such as `__global const real*`. */
  declared: string;
  /** A buffer is a __global or __constant pointer. Pipes, queues, and images of layers, depths or buffers are unsupported. */
  kind: 'value' | 'buffer' | 'local' | 'image' | 'sampler' | 'unsupported';
  /** Of the value, or of one element. */
  type: Layout;
  readOnly: boolean;
  /** `pixels` is what the kernel reads or writes them as, where its code shows that. */
  image?: { dimensions: number; pixels?: 'float' | 'int' | 'uint' };
}

export interface Signature {
  name: string;
  file: string;
  line: number;
  parameters: Parameter[];
  /** From `reqd_work_group_size`. */
  requiredLocal?: number[];
  /** From `intel_reqd_sub_group_size`. */
  requiredWidth?: number;
  /** The dimensions that it asks its ids in, from 1 to 3. */
  dimensions: number;
  /** Whether it reads the cycle counter itself. */
  timesItself: boolean;
  /** A value for a launch's `timing`, where its code shows how it stores its times. */
  suggestedTiming?: string;
}

// 2D block reads and writes for sub-groups of 16. Which lane gets which element is specified by SPV_INTEL_2d_block_io.
import { times } from '../../../../shared/base/times.ts';
import { define, rename, type Supplier } from './supplier.ts';

const ROWS = '(1|2|4|8|16|32)r';
const PLAIN = `8b_${ROWS}32x[12]|8b_(8|16|32)r16x4|16b_${ROWS}16x[12]|32b_${ROWS}(8x[12]|16x1)`;
/** The shapes that the extension has. */
const SHAPES: Record<string, string | undefined> = {
  read: PLAIN,
  read_transform: '8b_32r16x[124]|16b_(16|32)r16x[12]',
  read_transpose: '32b_(16|32)r8x1',
  write: '8b_[1248]r32x1|(8|16|32)b_[1248]r16x1',
  prefetch: `${PLAIN}|8b_32r16x[12]`,
};
const NAME = /^intel_sub_group_2d_block_([a-z_]+)_((\d+)b_(\d+)r(\d+)x(\d))c$/;
const TYPES: Record<number, string> = { 8: 'uchar', 16: 'ushort', 32: 'uint' };
const REGION = 'const __global void* base, int width, int height, int pitch';

/** What lies outside the region reads as 0, and is not written. */
function accessors(bits: number): string[] {
  const type = TYPES[bits];
  const isInside = `(uint)x < (uint)width / ${bits / 8} && (uint)y < (uint)height`;
  const place = `((__global ${type}*)((__global uchar*)base + (long)y * pitch))[x]`;
  return [
    define(`uint zescope_get${bits}(${REGION}, int x, int y)`, `return ${isInside} ? ${place} : 0;`),
    define(`void zescope_put${bits}(${REGION}, int x, int y, ${type} value)`, `if (${isInside}) ${place} = value;`),
  ];
}

/** Of a lane's values in one block: how many there are, and the column and row of number `i`. */
function placesOf(operation: string, bits: number, rows: number, columns: number): [number, string, string] {
  if (operation === 'read_transform') return [(rows * bits) / 32, 'lane', `i * ${32 / bits}`];
  if (operation === 'read_transpose')
    return [(columns * rows) / 16, `i / ${rows / 16}`, `lane * ${rows / 16} + i % ${rows / 16}`];
  return columns === 8 ? [Math.ceil(rows / 2), 'lane % 8', '2 * i + lane / 8'] : [rows, 'lane', 'i'];
}

export const blockIo: Supplier = {
  extension: 'cl_intel_subgroup_2d_block_io',
  widths: [16],
  define(name) {
    const [, operation = '', shape, ...sizes] = NAME.exec(name) ?? [];
    if (!Object.hasOwn(SHAPES, operation) || !new RegExp(`^(${SHAPES[operation]})$`).test(shape)) return undefined;
    if (operation === 'prefetch') return [rename(name), define(`void ${name}(${REGION}, int2 coord)`)];

    // A lane holds two neighbours of a row of 32 bytes as one ushort.
    const pairing = sizes[2] === '32' ? 2 : 1;
    const [bits, rows, columns, blocks] = sizes.map((size, at) => Number(size) * [pairing, 1, 1 / pairing, 1][at]);
    const [count, x, y] = placesOf(operation, bits, rows, columns);
    const packed = operation === 'read_transform' ? 32 / bits : 1;
    const value = `values[block * ${count} + i]`;
    const at = (row: number): string =>
      `base, width, height, pitch, coord.x / ${pairing} + block * ${columns} + ${x}, coord.y + ${y} + ${row}`;
    const move =
      operation === 'write'
        ? `zescope_put${bits}(${at(0)}, ${value});`
        : `${value} = ${times(packed, (row) => `zescope_get${bits}(${at(row)}) << ${row * bits}`).join(' | ')};`;
    return [
      ...accessors(bits),
      rename(name),
      define(
        `void ${name}(${REGION}, int2 coord, ${operation === 'write' ? 'const ' : ''}__private void* data)`,
        `__private ${TYPES[bits * packed]}* values = (__private ${TYPES[bits * packed]}*)data;`,
        'const int lane = get_sub_group_local_id();',
        `for (int block = 0; block < ${blocks}; block++)`,
        `  for (int i = 0; i < ${count}; i++) ${move}`,
      ),
    ];
  },
};

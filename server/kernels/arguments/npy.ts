// NumPy's .npy format: a magic string, a version, a Python dict as the header, then the raw array.
import type { Layout } from '../../../shared/kernels/signature.ts';
import { product } from '../../../shared/base/numbers.ts';
import { badInput } from '../problem.ts';
import { SCALARS, leavesOf, typeName, viewOf } from './scalars.ts';

const MAGIC = Buffer.from('\x93NUMPY', 'latin1');
const KINDS: Record<string, string> = { f: 'float', i: 'int', u: 'uint', b: 'bool', c: 'complex' };

export const isNpy = (bytes: Uint8Array): boolean => MAGIC.equals(bytes.subarray(0, MAGIC.length));
const numpyName = (dtype: string): string => `${KINDS[dtype[0]] ?? dtype[0]}${Number(dtype.slice(1)) * 8}`;

/** The type of every scalar in an element, if they all have one. */
function uniformDtype(type: Layout): string | undefined {
  const dtypes = new Set(leavesOf(type).map(({ scalar }) => SCALARS[scalar].dtype));
  return dtypes.size === 1 ? [...dtypes][0] : undefined;
}

function readHeader(file: Uint8Array): { header: string; data: Uint8Array } {
  if (!isNpy(file) || file.length < 12) throw badInput('it is not a .npy file.');
  const view = viewOf(file);
  const [start, length] = file[6] === 1 ? [10, view.getUint16(8, true)] : [12, view.getUint32(8, true)];
  return {
    header: new TextDecoder().decode(file.subarray(start, start + length)),
    data: file.subarray(start + length),
  };
}

/** Gives each element of three lanes the room of four, as OpenCL does. */
function padded(data: Uint8Array, packedSize: number, size: number): Uint8Array {
  const result = new Uint8Array((data.length / packedSize) * size);
  for (let at = 0; at * packedSize < data.length; at++)
    result.set(data.subarray(at * packedSize, (at + 1) * packedSize), at * size);
  return result;
}

/** The array's bytes as a buffer of `type`. Values are never converted: another type is refused. */
export function readNpy(file: Uint8Array, type: Layout): Uint8Array {
  const { header, data } = readHeader(file);
  const shape = /'shape':\s*\(([^)]*)\)/.exec(header)?.[1].match(/\d+/g)?.map(Number) ?? [];
  if (/'fortran_order':\s*True/.test(header) && shape.filter((length) => length > 1).length > 1) {
    throw badInput(
      'its array is in Fortran order.',
      'Save numpy.ascontiguousarray(a), or a.T for the bytes as they are.',
    );
  }
  const count = product(shape);
  const isRecords = /'descr':\s*(\[|'\|V)/.test(header);
  const [, order, dtype] = /'descr':\s*'([<>|=])([a-z]\d+)'/.exec(header) ?? [];
  if (!isRecords && !dtype) throw badInput('its array does not hold numbers.');
  const itemSize = isRecords ? type.size : Number(dtype.slice(1));
  if (data.length !== count * itemSize) {
    throw badInput(
      `it has ${data.length} bytes of data, and ${count} items of ${itemSize} bytes take ${count * itemSize}.`,
    );
  }
  if (isRecords) return data;

  const [wanted, lane] = [uniformDtype(type), dtype.replace('b1', 'u1').replace('c8', 'f4').replace('c16', 'f8')];
  const sameBits = (name = ''): string => name.replace('u', 'i');
  if (sameBits(lane) !== sameBits(wanted) && !(lane === 'u1' && type.kind === 'struct')) {
    const fix = wanted && `Save it with .astype(numpy.${numpyName(wanted)}).`;
    throw badInput(`it holds ${numpyName(dtype)}, and the buffer holds ${typeName(type)}.`, fix);
  }
  const laneSize = Number(lane.slice(1));
  const bytes = order === '>' && laneSize > 1 ? Buffer.from(data)[`swap${(laneSize * 8) as 16 | 32 | 64}`]() : data;
  const isPacked = type.kind === 'vector' && type.length === 3 && shape.at(-1) === 3;
  return isPacked ? padded(bytes, 3 * laneSize, type.size) : bytes;
}

/** A record type with the gaps between its fields spelled out. */
function recordDescription(type: Layout): string {
  const fields: string[] = [];
  let end = 0;
  const padTo = (offset: number): unknown => offset > end && fields.push(`('', '|V${offset - end}')`);
  for (const { path, offset, scalar } of leavesOf(type)) {
    padTo(offset);
    fields.push(`('${path}', '<${SCALARS[scalar].dtype}')`);
    end = offset + SCALARS[scalar].size;
  }
  padTo(type.size);
  return `[${fields.join(', ')}]`;
}

/** What comes before a buffer's bytes in a .npy file. */
export function npyHeader(type: Layout, ...counts: number[]): Uint8Array {
  const count = counts.join(', ');
  const dtype = type.kind === 'struct' ? undefined : uniformDtype(type);
  const shape = dtype && type.kind !== 'scalar' ? `${count}, ${type.size / Number(dtype.slice(1))}` : `${count},`;
  const dict = `{'descr': ${dtype ? `'<${dtype}'` : recordDescription(type)}, 'fortran_order': False, 'shape': (${shape}), }`;
  const isLong = dict.length > 65_000;
  const start = Buffer.concat([MAGIC, Buffer.from(isLong ? [2, 0, 0, 0, 0, 0] : [1, 0, 0, 0])]);
  const header = `${dict.padEnd(Math.ceil((start.length + dict.length + 1) / 64) * 64 - start.length - 1)}\n`;
  start.writeUIntLE(header.length, 8, start.length - 8);
  return Buffer.concat([start, Buffer.from(header, 'latin1')]);
}

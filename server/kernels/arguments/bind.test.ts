import { describe, expect, test } from 'vitest';
import type { KernelDevice } from '../../../shared/kernels/device.ts';
import type { LaunchInput } from '../../../shared/kernels/launch.ts';
import type { Layout, Parameter, ScalarName, Signature } from '../../../shared/kernels/signature.ts';
import { launchOf } from '../testing/launches.ts';
import { bindLaunch } from './bind.ts';
import { evaluate } from './expression.ts';
import { fillBuffer } from './fill.ts';
import { npyHeader, readNpy } from './npy.ts';
import { SCALARS } from './scalars.ts';

const scalar = (name: ScalarName): Layout => ({ kind: 'scalar', scalar: name, size: SCALARS[name].size });
const float3: Layout = { kind: 'vector', scalar: 'float', length: 3, size: 16 };
const pair: Layout = {
  kind: 'struct',
  size: 8,
  members: [
    { name: 'tag', offset: 0, type: scalar('char') },
    { name: 'n', offset: 4, type: scalar('int') },
  ],
};
const parameter = (name: string, kind: Parameter['kind'], type: Layout): Parameter => ({
  name,
  kind,
  type,
  declared: 'T',
  readOnly: false,
});
const kernel = (name: string, ...parameters: Parameter[]): Signature => ({
  name,
  parameters,
  file: 'k.cl',
  line: 1,
  dimensions: 1,
  timesItself: false,
});
const device = { maxGroupSize: 256, maxLocalSizes: [256, 256, 64] } as KernelDevice;

const saxpy = kernel('k', parameter('n', 'value', scalar('int')), parameter('x', 'buffer', scalar('float')));
const bind = (fields: Partial<LaunchInput>, kernels = [saxpy]) =>
  bindLaunch(launchOf('', { args: { n: 10, x: 'n' }, ...fields }), kernels, { device });
const bindOne = (kind: Parameter['kind'], type: Layout, value: unknown, fields = {}) =>
  bind({ args: { p: value as string }, ...fields }, [kernel('k', parameter('p', kind, type))]);
const hexOf = (type: Layout, value: unknown) =>
  Buffer.from((bindOne('value', type, value).main.args[0] as { value: Uint8Array }).value).toString('hex');
const filled = (type: Layout, value: string, fields = {}) =>
  new Uint8Array(fillBuffer(bindOne('buffer', type, value, fields).buffers[0])).buffer;

test.each([
  ['2+3*4', 14n],
  ['-7/2', -3n],
  ['010', 8n],
  ['0 + 017u', 15n],
  ['010.5', 10.5],
  ['1<<4+1', 32n],
  ['roundup(4100, 16)', 4112n],
  ['ceildiv(9,4)%2', 1n],
  ['0x10u*1e3', 16_000],
  ['max(1.5f, .25)', 1.5],
])('%s is %s, as in C', (text, value) => expect(evaluate(text, () => undefined, 'integer')).toBe(value));

test('a macro is expanded as text, and 09 is no number, as in C', () => {
  const defines = { A: '1+2', B: 'A*2' };
  expect(bind({ defines, args: { n: 1, x: 'B' } }).buffers[0].count).toBe(5);
  expect(() => bind({ args: { n: '09', x: 1 } })).toThrow('octal');
});

test.each([
  [scalar('int'), '-2', 'feffffff'],
  [scalar('ulong'), '18446744073709551615', 'ffffffffffffffff'],
  [scalar('float'), '1/4', '0000803e'],
  [scalar('half'), 0.333_333, '5535'],
  [scalar('half'), 6e-8, '0100'],
  [float3, '[1, 2, "-2"]', '0000803f00000040000000c000000000'],
  [float3, '(float3)(1, 2, -2)', '0000803f00000040000000c000000000'],
  [float3, 1, '0000803f0000803f0000803f00000000'],
  [pair, '{"n": 258, "tag": 7}', '0700000002010000'],
])('encodes value %#', (type, value, hex) => expect(hexOf(type, value)).toBe(hex));

describe('buffers', () => {
  test('are filled with a constant or by counting', () => {
    expect([...new Int32Array(filled(scalar('int'), '3'))]).toEqual([0, 0, 0]);
    expect([...new Float32Array(filled(scalar('float'), '2:-1.5'))]).toEqual([-1.5, -1.5]);
    expect([...new BigInt64Array(filled(scalar('long'), '3:iota(-2)'))]).toEqual([0n, -2n, -4n]);
    expect([...new Float32Array(filled(float3, '2:iota'))]).toEqual([0, 1, 2, 0, 3, 4, 5, 0]);
  });

  test('are random over the half-open range, and the same for the same seed', () => {
    const draw = (seed: number) => [...new Int8Array(filled(scalar('char'), '500:random(-2,3)', { seed }))];
    expect(new Set(draw(0))).toEqual(new Set([-2, -1, 0, 1, 2]));
    expect(draw(0)).toEqual(draw(0));
    expect(draw(0)).not.toEqual(draw(1));
  });

  test('are read from raw bytes, given in base64', () => {
    expect([...new Uint16Array(filled(scalar('ushort'), '@a.bin', { data: { 'a.bin': 'AQACAQ==' } }))]).toEqual([
      1, 258,
    ]);
  });
});

describe('.npy', () => {
  const npy = (descr: string, shape: string, hex: string, fortran = 'False') => {
    const header = `{'descr': '${descr}', 'fortran_order': ${fortran}, 'shape': (${shape}), }`.padEnd(117) + '\n';
    return Buffer.concat([Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}`, 'latin1'), Buffer.from(hex, 'hex')]);
  };
  const read = (file: Buffer, type: Layout) => Buffer.from(readNpy(file, type)).toString('hex');

  test('is written as NumPy writes it', () =>
    expect(Buffer.from(npyHeader(scalar('int'), 2))).toEqual(npy('<i4', '2,', '')));
  test('may be big-endian', () => expect(read(npy('>i4', '1,', '00000102'), scalar('int'))).toBe('02010000'));
  test('rows of three are padded', () =>
    expect(read(npy('<f4', '1, 3', '11'.repeat(12)), float3)).toBe('11'.repeat(12) + '00000000'));
  test('of structs comes back the same', () => {
    expect(read(Buffer.concat([npyHeader(pair, 1), Buffer.from('0700000002010000', 'hex')]), pair)).toBe(
      '0700000002010000',
    );
  });
  test.each([
    [npy('<f8', '1,', '00'.repeat(8)), 'it holds float64, and the buffer holds float'],
    [npy('<f4', '2,', '00'.repeat(5)), 'it has 5 bytes of data'],
    [npy('<f4', '2, 2', '00'.repeat(16), 'True'), 'Fortran order'],
    [Buffer.from('1,2,3\n4,5,6\n7,8,9'), 'not a .npy file'],
  ])('is refused: %#', (file, message) => expect(() => read(file, scalar('float'))).toThrow(message));
});

describe('sizes', () => {
  test('may name scalars, defines and each other', () => {
    const { main, buffers } = bind({
      defines: { TS: 4 },
      global: 'roundup(n,local0),TS',
      local: ['TS*2', 1],
      args: { n: 'TS+6', x: 'global0*n' },
    });
    expect(main).toMatchObject({ global: [16, 4], local: [8, 1] });
    expect(buffers[0].count).toBe(160);
  });

  test('are chosen to divide the global size, or as the kernel requires', () => {
    expect(bind({ global: 1000 }).main.local).toEqual([250]);
    expect(bind({ global: '34,17' }).main.local).toEqual([2, 1]);
    expect(bind({ global: 64 }, [{ ...saxpy, requiredLocal: [8, 1, 1] }]).main.local).toEqual([8]);
  });
});

test('setup launches share buffers and scalars by name', () => {
  const init = kernel('init', parameter('n', 'value', scalar('int')), parameter('to', 'buffer', scalar('float')));
  const { setup, buffers } = bind(
    { kernel: 'k', setup: [{ kernel: 'init', global: 'n', args: { to: 'buffer(x)' } }] },
    [saxpy, init],
  );
  expect(buffers.map(({ name }) => name)).toEqual(['x']);
  expect(setup).toMatchObject([{ global: [10], args: [{ value: new Uint8Array([10, 0, 0, 0]) }, { buffer: 'x' }] }]);
});

test.each<[Partial<LaunchInput>, string, string]>([
  [{ args: { n: 1 } }, 'args.x', 'k is missing an argument for x'],
  [{ args: { n: 1, x: 1, m: 2 } }, 'args.m', 'k has no parameter "m"'],
  [{ args: { n: 2.5, x: 'n' } }, 'args.n', '2.5 is not a whole number'],
  [{ args: { n: 2 ** 31, x: 1 } }, 'args.n', 'outside the range of int'],
  [{ args: { n: 'n+1', x: 1 } }, 'args.n', 'in terms of itself'],
  [{ args: { n: 0, x: 'n' } }, 'args.x', 'n must be at least 1, and is 0'],
  [{ args: { n: 1, x: 'm*2' } }, 'args.x', '"m" is neither a scalar argument nor a macro'],
  [{ args: { n: 1, x: '4:rand' } }, 'args.x', 'there is no fill "rand"'],
  [{ args: { n: 1, x: '@x.bin' }, data: { 'x.bin': 'AAAA' } }, 'args.x', 'not a whole number of floats'],
  [{ global: 100, local: 16 }, 'local', 'does not divide the global size 100'],
  [{ global: '32,32', local: 16 }, 'local', 'differ in their number of dimensions'],
  [{ global: '32,32', local: '32,32' }, 'local', 'the device’s limit is 256'],
  [{ global: '8/0' }, 'global', 'divides by zero'],
  [{ kernel: 'q' }, 'kernel', 'Its kernels are: k'],
  [{ timing: 'x' }, 'timing', 'neither a start and an end'],
])('%j is refused at its field', (fields, field, message) => {
  expect(() => bind(fields)).toThrow(
    expect.objectContaining({ kind: 'input', details: { field }, message: expect.stringContaining(message) }),
  );
});

test('random integers need their range', () =>
  expect(() => filled(scalar('int'), '4:random')).toThrow('need their range'));

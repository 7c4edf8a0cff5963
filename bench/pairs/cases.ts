// Kernels with one planted flaw, each beside its cure, and kernels with none.
import type { LaunchInput } from '../../shared/kernels/launch.ts';

export type Settings = Pick<LaunchInput, 'kernel' | 'global' | 'local' | 'args' | 'options'>;

export interface Case {
  name: string;
  file: string;
  /** The problem's size, which the launch's expressions call `n`. */
  n: number;
  launch: Settings;
}

export interface Pair extends Case {
  /** The kind of finding that names the flaw. */
  flaw: string;
  /** What the cure changes in the launch. By default, the kernel is the flawed one's name with `_fixed`. */
  fixed?: Partial<Settings>;
  /** Set if the cure gives the same amount of work other data, so that the outputs cannot be compared. */
  regroups?: boolean;
}

export const M = 2 ** 20;
const stream = { in: 'n:random', out: 'n' };
const square = { in: 'n*n:random', out: 'n*n' };
const matrices = { a: 'n*n:random', b: 'n*n:random', out: 'n*n' };
const perItem = (kernel: string, args: Settings['args'] = stream, local = 256): Settings => ({
  kernel,
  global: 'n',
  local,
  args,
});
const perCell = (kernel: string, args: Settings['args'], local = '16,16'): Settings => ({
  kernel,
  global: 'n,n',
  local,
  args,
});
const inFile =
  (file: string, flaw = file) =>
  (name: string, n: number, launch: Settings, more: Partial<Pair> = {}): Pair => ({
    name,
    file,
    flaw,
    n,
    launch,
    ...more,
  });

const [uncoalesced, banks, atomics, divergence] = ['uncoalesced', 'bank-conflicts', 'atomics', 'divergence'].map(
  (kind) => inFile(kind),
);
const [inMemory, spills] = ['private-memory', 'spills'].map((kind) => inFile('registers', kind));
const [small, lanes, occupancy, uneven] = ['small-launch', 'simd-lanes', 'occupancy', 'stragglers'].map((kind) =>
  inFile('launches', kind),
);
const regroups = true;
const tiled: Settings = { kernel: 'tile', global: 'n,n/4', local: '32,8', args: square };
const evolving = { ...stream, turns: 32 };

export const pairs: Pair[] = [
  uncoalesced('Transpose without a tile', 4096, perCell('transpose', square)),
  uncoalesced('Matrix product with its axes swapped', 1024, perCell('product', matrices)),
  uncoalesced('Array of structs', 2 * M, perItem('particles', { out: 'n:random' }), {
    fixed: { kernel: 'particles_fixed', args: { out: '8*n:random' } },
    regroups,
  }),
  uncoalesced(
    'A chunk for each work-item, summed in a helper',
    M / 4,
    perItem('chunks', { in: '64*n:random', out: 'n' }),
  ),
  uncoalesced('A chunk for each work-item, by vload4', M / 4, perItem('vectors', { in: '64*n:random', out: '64*n' })),
  banks('Transpose through an unpadded tile', 4096, tiled),
  banks('A row of local memory for each work-item', M / 2, perItem('scratch', { ...stream, rows: 2048 }, 64)),
  banks('Matrix product with a tile stored by column', 1024, perCell('tiles', matrices)),
  atomics('Histogram of 16 bins', 8 * M, {
    ...perItem('histogram', { in: 'n:random(0,256)', out: 16 }),
    global: 'n/32',
  }),
  atomics('Integer sum into one counter', 8 * M, perItem('total', { in: 'n:random(0,16)', out: 1 })),
  atomics('Float sum by compare and exchange', 8192, perItem('exchange', { in: 'n:1', out: 1 })),
  divergence('Odd and even lanes', 2 * M, perItem('parity'), { regroups }),
  divergence('A switch on unsorted data', M, perItem('cases', { ...stream, kinds: 'n:random(0,8)' }), { regroups }),
  divergence('One lane in 16 loops longer', M, perItem('turns'), { regroups }),
  inMemory('Private histogram', M / 4, perItem('counts', { in: '64*n:random(0,256)', out: 'n' })),
  inMemory('Private look-up table', M, perItem('lookup')),
  spills('384 live values', M / 4, perItem('wide', evolving, 128)),
  spills(
    'A limit of 32 registers',
    M / 4,
    { ...perItem('capped', evolving), options: '-cl-nv-maxrregcount=32' },
    { fixed: { options: '' } },
  ),
  small(
    'Grid-stride loop in 8 work-groups',
    8 * M,
    { ...perItem('scale'), global: 2048 },
    { fixed: { global: 'n/16' } },
  ),
  small(
    'A work-item for each of 1,024 columns',
    8192,
    { kernel: 'columns', global: 1024, local: 256, args: { in: '1024*n:random', out: 1024 } },
    {
      fixed: {
        kernel: 'columns_fixed',
        global: '1024,128',
        local: '256,1',
        args: { in: '1024*n:random', out: '1024*128' },
      },
    },
  ),
  lanes('Work-groups of 1', 2 * M, perItem('saxpy', stream, 1), { fixed: { local: 256 } }),
  lanes('Work-groups of 8, with group ids', M, perItem('polynomial', stream, 8), { fixed: { local: 256 } }),
  occupancy('Work-groups of 32', 8 * M, perItem('saxpy', stream, 32), { fixed: { local: 256 } }),
  occupancy('43 KiB of local memory, mostly unused', 8 * M, perItem('hoard', stream, 128)),
  uneven('One work-group in 512 loops longer', M, perItem('heavy'), { regroups }),
  uneven('One segment holds half the data', 8 * M, {
    ...perItem('segments', { in: 'n:random', out: 'n/16' }),
    global: 'n/16',
  }),
  inFile('doubles', 'fp64')('Constants without an f', 2 * M, perItem('literals')),
  inFile('later', 'uncoalesced')('A volume walked along its slowest axis', 2048, {
    kernel: 'volume',
    global: 'n,64,64',
    local: '32,4,2',
    args: { in: '4096*n:random', out: '4096*n' },
  }),
  inFile('later', 'bank-conflicts')('A ring of float2 with gaps', M, perItem('blend', stream, 128)),
  inFile('later', 'atomics')('Sums by class', 4 * M, {
    ...perItem('matches', { in: 'n:random(0,100)', out: 4 }),
    global: 'n/16',
  }),
  inFile('later', 'divergence')('A while loop that the data lengthens', M, perItem('settle'), { regroups }),
  inFile('later', 'uncoalesced')('A pointer that walks a row', M, perItem('rows', { in: '32*n:1', out: 'n' })),
  inFile('later', 'bank-conflicts')('A struct of 32 words for each work-item', M, perItem('history', stream, 128)),
  inFile('later', 'atomics')(
    'Least and most in a struct',
    2048,
    perCell('range', { in: 'n*n:random(-999,999)', out: 1 }),
  ),
  inFile('later', 'divergence')('Two helpers behind a conditional', 4 * M, perItem('either'), { regroups }),
  inFile('later', 'private-memory')(
    'Bins in a private struct',
    M,
    perItem('tallies', { in: 'n:iota(7919)', out: 'n' }),
  ),
  inFile('later', 'small-launch')('Columns walked upwards', 2048, perItem('upwards', square, 128), {
    fixed: { kernel: 'upwards_fixed', global: 'n*n' },
  }),
  inFile('later', 'stragglers')('Work that grows with the work-group', M / 16, perItem('ramp'), { regroups }),
  inFile('later', 'slow-math')('Exact sines and exponentials', 2 * M, perItem('waves')),
];

export const soundKernels: Case[] = [
  { name: 'Vector sum', file: 'sound', n: 2 * M, launch: perItem('add', { a: 'n:random', b: 'n:random', out: 'n' }) },
  {
    name: 'Reduction',
    file: 'sound',
    n: 4 * M,
    launch: { ...perItem('reduce', { in: 'n:random', out: 'n/4096' }), global: 'n/16' },
  },
  { name: 'Five-point stencil', file: 'sound', n: 4096, launch: perCell('stencil', square, '32,8') },
  { name: 'N bodies', file: 'sound', n: M / 4, launch: perItem('bodies') },
  {
    name: 'Transpose through a padded tile',
    file: 'bank-conflicts',
    n: 4096,
    launch: { ...tiled, kernel: 'tile_fixed' },
  },
  { name: 'Tiled matrix product', file: 'bank-conflicts', n: 1024, launch: perCell('tiles_fixed', matrices) },
];

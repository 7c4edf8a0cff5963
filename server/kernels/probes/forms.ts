// The probes themselves, in OpenCL C. They change how a kernel compiles, so each device has several forms to try.
import type { Dialect, KernelDevice } from '../../../shared/kernels/device.ts';
import { hasDualSubslices } from '../../../shared/kernels/ip-version.ts';
import type { Geometry } from '../arguments/geometry.ts';
import { ptxRegister } from '../source/intrinsics.ts';
import { HEADER_WORDS, LOCATION, RECORD, REGION, recordWords } from '../runner/record-layout.ts';
import { shareIn, takesTicketIn } from './shares.ts';

export interface ProbeForm {
  name: string;
  /** On a GPU: each thread takes a ticket as it starts. Otherwise a sample of them do as they end, which costs less. */
  ticket?: boolean;
  /** On a GPU: the start waits in registers, and nothing is written until the end. */
  held?: boolean;
  /** On a GPU: a work-group's first item writes one record for all of it. A CPU's forms always do. */
  perGroup?: boolean;
  /** Of a form for work-groups: a launch records only the share of them that it is told. */
  inShares?: boolean;
  /** On an NVIDIA GPU: the work-group's id and size too are read anew at the exit. */
  reread?: boolean;
  /** On a CPU: barriers part the probes from the body, so that its loop over work-items can still be vectorised. */
  fenced?: boolean;
}

const GPU_FORMS: ProbeForm[] = [
  { name: 'stored-ticket', ticket: true },
  { name: 'held-ticket', ticket: true, held: true },
  { name: 'stored' },
  { name: 'held', held: true },
];

const GROUP_FORMS: ProbeForm[] = [
  { name: 'group-held', perGroup: true, held: true },
  { name: 'group-stored', perGroup: true },
  { name: 'group-shares', perGroup: true, held: true, inShares: true },
];

/** The most informative first. */
const PROBE_FORMS: Record<Dialect, ProbeForm[]> = {
  intel: [...GPU_FORMS, ...GROUP_FORMS],
  nvidia: [...GPU_FORMS, { name: 'stored-reread', reread: true }, ...GROUP_FORMS],
  cpu: [{ name: 'inline' }, { name: 'fenced', fenced: true }],
  generic: [],
};

/**
 * In the order to try them. PoCL vectorises a kernel without loops across its work-items, which
 * `inline` prevents. That form also has it compile several copies of the body.
 */
export function formsFor({ dialect, cpuRuntime }: Device, hasLoop: boolean): ProbeForm[] {
  return cpuRuntime === 'pocl' && !hasLoop ? PROBE_FORMS[dialect].toReversed() : PROBE_FORMS[dialect];
}

/** NVIDIA's driver splits a grid that is larger than this in y or z, and PTX's group ids then start again. */
const MAX_PTX_GRID = 65_535;

export function suits({ reread }: ProbeForm, { global, local }: Geometry): boolean {
  return !reread || global.every((size, axis) => axis === 0 || size / local[axis] <= MAX_PTX_GRID);
}

const STATE = '__private zescope_state* state';
const NOW = 'intel_get_cycle_counter()';

const IS_FIRST = 'if (!(get_local_id(0) | get_local_id(1) | get_local_id(2)))';

type Line = string | false | undefined;

function defineAs(attribute: string, head: string, ...lines: Line[]): string {
  const body = lines.flatMap((line) => (line ? `  ${line}\n` : []));
  return `__attribute__((${attribute})) ${head} {\n${body.join('')}}\n`;
}

const define = (head: string, ...lines: Line[]): string => defineAs('always_inline', head, ...lines);

const wide = (pointer: string, word: number): string => `*(volatile __global ulong*)(${pointer} + ${word})`;
const regionWords = `volatile __global uint* words = zescope_record(state) + ${RECORD.words} + ${REGION.words} * region;`;

type Device = Pick<KernelDevice, 'dialect' | 'ipVersion' | 'cpuRuntime'>;
type PerAxis = (axis: number) => string;
const linear = (id: PerAxis, size: PerAxis): string => `${id(0)} + ${size(0)} * (${id(1)} + ${size(1)} * ${id(2)})`;

function groupFunction(
  id: PerAxis = (axis) => `get_group_id(${axis})`,
  count: PerAxis = (axis) => `get_num_groups(${axis})`,
): string {
  return define('uint zescope_group(void)', `return ${linear(id, count)};`);
}

function recordFunction(regions: number, index: string): string {
  return define(
    `__global uint* zescope_record(${STATE})`,
    `return state->records + ${HEADER_WORDS} + ${recordWords(regions)} * (${index});`,
  );
}

function eachEnteredRegion(regions: number, ...lines: string[]): string[] {
  return Array.from({ length: regions }, (_, region) => [
    `if (state->count[${region}]) {`,
    ...[`const int region = ${region};`, regionWords, ...lines].map((line) => `  ${line}`),
    '}',
  ]).flat();
}

/** Intel's runtime, which compiles for SPIR, runs work-items side by side in vector lanes. */
const CPU_COUNTING = `#ifdef __SPIR__
#define ZESCOPE_RAISE atomic_inc
#define ZESCOPE_LOWER atomic_dec
#define ZESCOPE_AT_LEAST atomic_max
#else
#define ZESCOPE_RAISE(word) (*(word))++
#define ZESCOPE_LOWER(word) (*(word))--
#define ZESCOPE_AT_LEAST(word, least) *(word) = least
#endif
`;

/** A work-group's items run in turn on one core, so its first and last item time all of it. */
function cpuEdges(regions: number, isForPoclFences: boolean): string {
  const isLast = [0, 1, 2].map((axis) => `get_local_id(${axis}) + 1 == get_local_size(${axis})`).join(' && ');
  const group = `record[${RECORD.group}] = zescope_group();`;
  const core = `record[${RECORD.location}] = intel_get_eu_id() << ${LOCATION.core};`;
  const [start, end] = [RECORD.start, RECORD.end].map((word) => `${wide('record', word)} = ${NOW};`);
  // Inlined early, the test for the first item would share its id with the body. PoCL would then carry every item's id
  // over the barrier in an array, and gather what the plain kernel loads as one vector.
  const attribute = isForPoclFences ? 'noinline' : 'always_inline';
  const edge = (name: string, test: string, ...lines: string[]): string =>
    defineAs(
      attribute,
      `void zescope_${name}(__global uint* records)`,
      `${test} {`,
      `  __global uint* record = records + ${HEADER_WORDS} + ${recordWords(regions)} * zescope_group();`,
      ...lines.map((line) => `  ${line}`),
      '}',
    );
  // After a barrier any item will do. Asking for the core waits for the body's loads, which the counter would overtake.
  return isForPoclFences
    ? edge('start', IS_FIRST, group, start) + edge('finish', IS_FIRST, core, end)
    : edge('start', IS_FIRST, group, core, start) + edge('finish', `if (${isLast})`, end);
}

function cpuProbes({ cpuRuntime }: Device, { fenced = false }: ProbeForm, regions: number): string {
  const fence = fenced && 'barrier(CLK_LOCAL_MEM_FENCE);';
  // Across a barrier the items' stays in a region overlap, so a region lasts for as long as any item is in it.
  const regionProbes =
    define(
      `void zescope_begin(${STATE}, int region)`,
      regionWords,
      'state->count[region]++;',
      `if (ZESCOPE_RAISE(words + ${REGION.depth})) return;`,
      `const ulong now = ${NOW};`,
      `if (!${wide('words', REGION.first)}) ${wide('words', REGION.first)} = now;`,
      `${wide('words', REGION.cycles)} -= now;`,
    ) +
    define(
      `void zescope_end(${STATE}, int region)`,
      regionWords,
      `if (ZESCOPE_LOWER(words + ${REGION.depth}) == 1) ${wide('words', REGION.cycles)} += ${NOW};`,
    );
  return [
    `typedef struct { __global uint* records;${regions ? ` uint count[${regions}];` : ''} } zescope_state;\n`,
    groupFunction(),
    recordFunction(regions, 'zescope_group()'),
    regions ? CPU_COUNTING + regionProbes : '',
    cpuEdges(regions, fenced && cpuRuntime === 'pocl'),
    define(`void zescope_enter(${STATE})`, 'zescope_start(state->records);', fence),
    define(
      `void zescope_leave(${STATE})`,
      ...eachEnteredRegion(
        regions,
        `if (words[${REGION.count}] < state->count[region]) ZESCOPE_AT_LEAST(words + ${REGION.count}, state->count[region]);`,
      ),
      fence,
      'zescope_finish(state->records);',
    ),
  ].join('');
}

/** How a GPU's thread finds its location: the functions that it needs, and expressions. */
interface Locator {
  helpers: string;
  index: string;
  lane: string;
  core: string;
  timer?: string;
}

function intelLocator(device: Device): Locator {
  const ids = [
    `intel_get_slice_id() << ${LOCATION.slice - LOCATION.core}`,
    ...(hasDualSubslices(device) ? [`intel_get_dual_subslice_id() << ${LOCATION.dualSubslice - LOCATION.core}`] : []),
    `intel_get_subslice_id() << ${LOCATION.subslice - LOCATION.core}`,
    'intel_get_eu_id()',
  ];
  return {
    helpers: groupFunction(),
    index: 'zescope_group() * get_num_sub_groups() + get_sub_group_id()',
    lane: 'get_sub_group_local_id()',
    core: ids.join(' | '),
  };
}

/** PTX's registers are read anew at the exit: what the compiler kept from the entry would cost registers all the way. */
function nvidiaLocator({ reread }: ProbeForm): Locator {
  const registers = new Set<string>();
  const read = (name: string): string => (registers.add(name), `zescope_${name.replace('.', '_')}()`);
  const along = (name: string) => (axis: number) => read(`${name}.${'xyz'[axis]}`);
  const size = reread ? along('ntid') : (axis: number) => `(uint)get_local_size(${axis})`;
  const functions = [
    reread ? groupFunction(along('ctaid'), along('nctaid')) : groupFunction(),
    define('uint zescope_warp(void)', `return (${linear(along('tid'), size)}) / 32;`),
    define('uint zescope_warps(void)', `return (${size(0)} * ${size(1)} * ${size(2)} + 31) / 32;`),
  ];
  const [lane, timer] = [read('laneid'), read('globaltimer_lo')];
  const readers = [...registers].map((name) =>
    define(`uint zescope_${name.replace('.', '_')}(void)`, ptxRegister(name)),
  );
  const index = 'zescope_group() * zescope_warps() + zescope_warp()';
  return { helpers: [...readers, ...functions].join(''), index, lane, core: 'intel_get_eu_id()', timer };
}

/** Each lane keeps its own account of a region, and the thread's is that of the lane that stayed longest. */
const GPU_REGION_PROBES =
  define(
    `void zescope_begin(${STATE}, int region)`,
    `const ulong now = ${NOW};`,
    'if (!state->count[region]++) state->first[region] = now;',
    'state->cycles[region] -= now;',
  ) + define(`void zescope_end(${STATE}, int region)`, `state->cycles[region] += ${NOW};`);

const takeEndTicket = (record: string): string => `${record}[${RECORD.ticket}] = atomic_inc(state->records) + 1;`;

/** The first work-groups reach every core. A hash picks one in 64 of the rest, so that no core's turn is always missed. */
const takeSampledTicket = (record: string, group: string): string =>
  `if (${group} < 2048 || ${group} * 0x9e3779b1u >> 26 == 0) ${takeEndTicket(record)}`;

/**
 * A work-group lasts from its first item's start until all its items are at the exit. That item writes most of the
 * record while it would be waiting for the others. In shares, most work-groups leave at once, so they work out their id
 * from no more axes than the launch has.
 */
function groupProbes({ held, inShares }: ProbeForm, { helpers, core, timer }: Locator, axes: number): string {
  const terms = ['(uint)get_group_id(0)', '(uint)get_num_groups(0) * (uint)get_group_id(1)'];
  const group = axes > terms.length ? 'zescope_group()' : `(${terms.slice(0, axes).join(' + ')})`;
  return [
    `typedef struct { __global uint* records;${inShares ? ' uint share;' : ''} ulong start; } zescope_state;\n`,
    helpers,
    recordFunction(0, 'zescope_group()'),
    define(
      `void zescope_enter(${STATE})`,
      held ? `state->start = ${NOW};` : `${IS_FIRST} ${wide('zescope_record(state)', RECORD.start)} = ${NOW};`,
    ),
    define(
      `void zescope_leave(${STATE})`,
      inShares && `if (${shareIn(group)} != state->share) return;`,
      '__global uint* record = zescope_record(state);',
      `${IS_FIRST} {`,
      held && `  ${wide('record', RECORD.start)} = state->start;`,
      `  *(__global uint2*)(record + ${RECORD.location}) = (uint2)((${core}) << ${LOCATION.core}, zescope_group());`,
      '}',
      'barrier(CLK_LOCAL_MEM_FENCE);',
      `${IS_FIRST} {`,
      `  ${wide('record', RECORD.end)} = ${NOW};`,
      timer && `  record[${RECORD.timer}] = ${timer};`,
      `  ${inShares ? `if (${takesTicketIn(group)}) ${takeEndTicket('record')}` : takeSampledTicket('record', 'zescope_group()')}`,
      '}',
    ),
  ].join('');
}

function gpuProbes({ ticket, held }: ProbeForm, regions: number, locator: Locator): string {
  const { helpers, index, lane, core, timer } = locator;
  const perRegion = regions ? ` uint count[${regions}]; ulong first[${regions}], cycles[${regions}];` : '';
  const store = [
    `if (${lane} == 0) {`,
    '  __global uint* record = zescope_record(state);',
    `  ${wide('record', RECORD.start)} = state->start;`,
    `  *(__global uint4*)(record + ${RECORD.location}) = (uint4)(state->location, zescope_group(), state->ticket, state->timer);`,
    '}',
  ];
  return [
    `typedef struct { __global uint* records; ulong start; uint location, ticket, timer;${perRegion} } zescope_state;\n`,
    helpers,
    recordFunction(regions, index),
    regions ? GPU_REGION_PROBES : '',
    define(
      `void zescope_enter(${STATE})`,
      `const uint core = ${core};`,
      `state->location = core << ${LOCATION.core} | intel_get_eu_thread_id() << ${LOCATION.slot} | popcount(intel_get_active_channel_mask());`,
      ticket && `if (${lane} == 0) state->ticket = atomic_inc(state->records);`,
      // The branch is always taken. It makes the read of the counter wait for the ticket.
      `${ticket ? 'if (state->ticket != ~0u) ' : ''}state->start = ${NOW};`,
      timer && `state->timer = ${timer};`,
      ...(held ? [] : store),
    ),
    define(
      `void zescope_leave(${STATE})`,
      `const ulong end = ${NOW};`,
      ...(held ? store : []),
      '// Every lane writes, so that if they leave apart, the last one counts.',
      `${wide('zescope_record(state)', RECORD.end)} = end;`,
      !ticket && `if (${lane} == 0) ${takeSampledTicket('zescope_record(state)', 'zescope_group()')}`,
      ...eachEnteredRegion(
        regions,
        `atomic_max(words + ${REGION.count}, state->count[region]);`,
        `atomic_max(words + ${REGION.cycles}, as_uint(convert_float_rtz(state->cycles[region])));`,
        `${wide('words', REGION.first)} = state->first[region];`,
      ),
    ),
  ].join('');
}

/** The definitions that instrumented text calls. */
export function probeDefinitions(device: Device, form: ProbeForm, regions: number, axes: number): string {
  const { dialect } = device;
  const locator = dialect === 'nvidia' ? nvidiaLocator(form) : intelLocator(device);
  const onGpu = (): string => (form.perGroup ? groupProbes(form, locator, axes) : gpuProbes(form, regions, locator));
  const definitions = dialect === 'cpu' ? cpuProbes(device, form, regions) : onGpu();
  return `// The probes of zescope, in the form "${form.name}".\n${definitions}\n`;
}

import { analysisEvents } from './analysis-preset.ts';
import { STALL_SOURCE, metricsOf, type Catalogue, type Sampling } from './catalogue.ts';
import { lookupOf, type Lookup } from './lookup.ts';
import { plainName } from './near-matches.ts';

export interface Preset {
  id: string;
  title: string;
  /** They fit in one pass, but for those of `analysis` around a kernel. */
  events: string[];
}

interface Recipe {
  id: string;
  title: string;
  /** Patterns for a metric's whole `plainName`. */
  wanted: string[];
  /** The share of the best group's matches for which a preferred group is taken instead. */
  enough?: number;
  withStallSampling?: boolean;
}

const OCCUPANCY = 'xvethreads?occupancy(all)?';
const MEMORY_TRAFFIC = 'gti(read|write)throughput|gpumemorybyte(read|write)';
const NVIDIA = {
  overview: 'graphicsactive|sm(active|occupancy)|drambandwidthuse',
  memory: 'drambandwidthuse|(pcie|nvlink)(sent|received)',
  pipes: '(integer|fp\\d+|tensor)active',
};

const RECIPES: Recipe[] = [
  {
    id: 'overview',
    title: 'Overview',
    wanted: [
      '(gpu|xve)busy',
      'xve(active|stall)',
      OCCUPANCY,
      'avggpucorefrequencymhz',
      MEMORY_TRAFFIC,
      NVIDIA.overview,
    ],
    enough: 0.5,
  },
  {
    id: 'memory',
    title: 'Memory',
    wanted: [
      MEMORY_TRAFFIC,
      'l3(shaderthroughput|hit|miss|read|write)',
      '(l3|slm|typed|untyped|loadstorecache|hosttogpumem)bytes?(read|write|written)',
      'slm(reads|writes|bankconflictcount)',
      'shader(memoryaccesses|atomics)',
      'tlbmiss',
      NVIDIA.memory,
    ],
  },
  {
    id: 'stalls',
    title: 'Stalls',
    wanted: [
      'xve(active|stall)',
      OCCUPANCY,
      'xvestall(aluwr|barrier|control|instfetch|other|pipestall|sbid|sendwr)',
      'shaderbarriers|xvebarriermessagecount',
    ],
    withStallSampling: true,
  },
  {
    id: 'instruction-mix',
    title: 'Instruction mix',
    wanted: [
      'xveinstexecuted((alu\\d|xmx|send|control)all|(xmx)?(fp|int|bf)\\d+|math)',
      '(xve|cs)?(fpu\\d?|fpuboth|em|xmx|send)active',
      'xve(fpuflt\\d+|avgipcrate)',
      NVIDIA.pipes,
    ],
  },
];

/** What the one group that holds most of a recipe has of it. */
function eventsFor(
  { wanted, enough = 1, withStallSampling }: Recipe,
  catalogue: Catalogue,
  { groups, homes }: Lookup,
): string[] {
  const pattern = new RegExp(`^(${wanted.join('|')})$`);
  const matching = new Set([...homes.keys()].filter((name) => pattern.test(plainName(name))));
  const holdings = [...groups.values()].map((group) => [
    ...new Set(metricsOf(catalogue, group).flatMap(({ name }) => (matching.has(name) ? name : []))),
  ]);
  const most = Math.max(...holdings.map((held) => held.length));
  const best = holdings.find((held) => held.length >= most * enough) ?? [];
  const stallGroup = withStallSampling && [...groups.values()].find(({ source }) => source === STALL_SOURCE);
  return stallGroup ? [...best, stallGroup.name] : best;
}

export const PRESET_IDS = [...RECIPES.map(({ id }) => id), 'analysis'];

const resolved = new WeakMap<Lookup, Preset[]>();

/** The presets of which this catalogue has anything, whichever generation named its metrics. */
export function presetsOf(catalogue: Catalogue, sampling: Sampling = 'time'): Preset[] {
  const lookup = lookupOf(catalogue, sampling);
  const presets = resolved.get(lookup) ?? [
    ...RECIPES.map((recipe) => ({ id: recipe.id, title: recipe.title, events: eventsFor(recipe, catalogue, lookup) })),
    { id: 'analysis', title: 'Analysis', events: analysisEvents(catalogue, [...lookup.groups.values()], sampling) },
  ];
  resolved.set(lookup, presets);
  return presets.filter(({ events }) => events.length > 0);
}

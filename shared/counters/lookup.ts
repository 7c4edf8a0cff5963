import type { Catalogue, MetricGroup, Sampling } from './catalogue.ts';

/** The group that compute users know, and so the one to take when several would do. */
const FAVOURITE_GROUP = 'ComputeBasic';

/** The groups of one sampling mode, by what they hold. */
export interface Lookup {
  /** In order of preference. */
  groups: Map<string, MetricGroup>;
  /** For each metric's name, the groups that hold it, in order of preference. */
  homes: Map<string, MetricGroup[]>;
  /** A tile runs one group of each slot at a time. */
  slots: Map<MetricGroup, number>;
  /** Each name of a metric or group by its lower case. */
  spellings: Map<string, string>;
}

/** Groups that share a source or a domain, directly or through others, share a slot. */
function slotsOf(groups: MetricGroup[]): Map<MetricGroup, number> {
  const sources = [...new Set(groups.map(({ source }) => source))];
  const slotOfSource = new Map(sources.map((source, slot) => [source, slot]));
  const sourceOfDomain = new Map<number, string>();
  for (const { domain, source } of groups) {
    const [kept, merged] = [sourceOfDomain.get(domain) ?? source, source].map((name) => slotOfSource.get(name)!);
    for (const [name, slot] of slotOfSource) if (slot === merged) slotOfSource.set(name, kept);
    sourceOfDomain.set(domain, source);
  }
  return new Map(groups.map((group) => [group, slotOfSource.get(group.source)!]));
}

function build(catalogue: Catalogue, sampling: Sampling): Lookup {
  const listed = catalogue.groups
    .filter((group) => group.sampling === sampling)
    .sort((a, b) => Number(b.name === FAVOURITE_GROUP) - Number(a.name === FAVOURITE_GROUP));
  const groups = new Map<string, MetricGroup>();
  const homes = new Map<string, MetricGroup[]>();
  for (const group of listed) {
    if (groups.has(group.name)) continue;
    groups.set(group.name, group);
    for (const position of group.metrics) {
      const { name } = catalogue.metrics[position];
      const holders = homes.get(name);
      if (!holders) homes.set(name, [group]);
      else if (holders.at(-1) !== group) holders.push(group);
    }
  }
  const spellings = new Map([...groups.keys(), ...homes.keys()].map((name) => [name.toLowerCase(), name]));
  return { groups, homes, slots: slotsOf(listed), spellings };
}

const lookups = new WeakMap<Catalogue, Partial<Record<Sampling, Lookup>>>();

/** Built once for each catalogue, which must not change afterwards. */
export function lookupOf(catalogue: Catalogue, sampling: Sampling): Lookup {
  const built = lookups.get(catalogue) ?? {};
  lookups.set(catalogue, built);
  return (built[sampling] ??= build(catalogue, sampling));
}

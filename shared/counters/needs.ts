import { ZescopeError } from '../base/errors.ts';
import { listed } from '../base/words.ts';
import { metricsOf, type Catalogue, type MetricGroup, type Sampling } from './catalogue.ts';
import { formatEvent, parseEvent, type EventName } from './event.ts';
import { lookupOf, type Lookup } from './lookup.ts';
import { nearMatches } from './near-matches.ts';
import { PRESET_IDS, presetsOf } from './presets.ts';

/** An event on one device: it is met by running any one of `groups` there. */
export interface Need {
  event: EventName;
  catalogue: Catalogue;
  tile: number | null;
  groups: MetricGroup[];
  metrics: string[];
  wholeGroup: boolean;
  /** Someone else's, which a plan must fit around. */
  held?: boolean;
}

export interface Scope {
  catalogues: Catalogue[];
  /** Where counters that name no device go. Those that lack a counter are left out, unless all do. */
  defaults: Catalogue[];
  sampling: Sampling;
}

const MODE_NAMES: Record<Sampling, string> = { time: 'streamed', event: 'queried around a kernel' };

function spelled({ groups, homes, spellings }: Lookup, name: string): string {
  return homes.has(name) || groups.has(name) ? name : (spellings.get(name.toLowerCase()) ?? name);
}

function tileOf(event: EventName, { tiles, deviceName }: Catalogue): number | null {
  if (event.tile !== undefined && event.tile >= tiles) {
    const known = tiles === 1 ? 'only tile 0' : `tiles 0 to ${tiles - 1}`;
    throw new ZescopeError(
      'input',
      `"${formatEvent(event)}" names tile ${event.tile}, but ${deviceName} has ${known}.`,
    );
  }
  return tiles === 1 ? null : (event.tile ?? null);
}

/** Empty if the catalogue lacks the event. */
function needsOn(catalogue: Catalogue, asked: EventName, sampling: Sampling): Need[] {
  const lookup = lookupOf(catalogue, sampling);
  const name = spelled(lookup, asked.name);
  const need = (event: EventName, groups: MetricGroup[], metrics: string[], wholeGroup = false): Need[] => [
    { event, catalogue, tile: tileOf(event, catalogue), groups, metrics, wholeGroup },
  ];

  const homes = lookup.homes.get(name);
  if (asked.group !== undefined) {
    const group = lookup.groups.get(spelled(lookup, asked.group));
    return group && homes?.includes(group) ? need({ ...asked, group: group.name, name }, [group], [name]) : [];
  }
  const group = lookup.groups.get(name);
  if (group) {
    const metrics = metricsOf(catalogue, group).map((metric) => metric.name);
    return need({ ...asked, name }, [group], metrics, true);
  }
  if (homes) return need({ ...asked, name }, homes, [name]);
  const presetId = name.toLowerCase();
  const preset = PRESET_IDS.includes(presetId)
    ? presetsOf(catalogue, sampling).find(({ id }) => id === presetId)
    : undefined;
  return (
    preset?.events.flatMap((member) =>
      needsOn(catalogue, { ...asked, ...parseEvent(member), device: asked.device, tile: asked.tile }, sampling),
    ) ?? []
  );
}

function unknownEvent(event: EventName, catalogue: Catalogue, sampling: Sampling): ZescopeError {
  const { deviceName } = catalogue;
  const refuse = (message: string, suggestions: string[] = []): ZescopeError =>
    new ZescopeError(
      'input',
      suggestions.length > 0 ? `${message} Did you mean ${listed(suggestions, 'or', 5)}?` : message,
      { fix: 'Run `zescope metrics PATTERN` to search the catalogue.', details: { suggestions } },
    );

  const other = sampling === 'time' ? 'event' : 'time';
  if (needsOn(catalogue, event, other).length > 0) {
    return refuse(
      `${formatEvent(event)} cannot be ${MODE_NAMES[sampling]} on ${deviceName}, only ${MODE_NAMES[other]}.`,
    );
  }
  const lookup = lookupOf(catalogue, sampling);
  if (event.group === undefined) {
    if (PRESET_IDS.includes(event.name.toLowerCase()))
      return refuse(`${deviceName} has no counter of the preset "${event.name}".`);
    const names = [...lookup.homes.keys(), ...lookup.groups.keys(), ...PRESET_IDS];
    return refuse(`${deviceName} has no counter or metric group "${event.name}".`, nearMatches(event.name, names));
  }
  const group = lookup.groups.get(spelled(lookup, event.group));
  if (!group) {
    return refuse(`${deviceName} has no group "${event.group}".`, nearMatches(event.group, lookup.groups.keys()));
  }
  const name = spelled(lookup, event.name);
  const elsewhere = lookup.homes.get(name)?.map((home) => `${home.name}.${name}`);
  const members = metricsOf(catalogue, group).map((metric) => metric.name);
  return refuse(`${group.name} has no metric "${name}".`, elsewhere?.slice(0, 5) ?? nearMatches(name, members));
}

function cataloguesFor(event: EventName, { catalogues, defaults }: Scope): Catalogue[] {
  if (event.device === undefined) return defaults;
  const named = catalogues.filter(({ deviceIndex }) => deviceIndex === event.device);
  if (named.length > 0) return named;
  const known = catalogues.map(({ deviceIndex, deviceName }) => `${deviceIndex} (${deviceName})`);
  throw new ZescopeError(
    'input',
    `"${formatEvent(event)}" names device ${event.device}. The devices with counters are: ${known.join(', ')}.`,
  );
}

export function needKey({ catalogue, tile, event, groups }: Need): string {
  return `${catalogue.device}/${tile}/${event.name}/${groups.length === 1 ? groups[0].name : ''}`;
}

/** Counters that say the same thing twice give one need. */
export function resolveEvents(events: string[], scope: Scope): Need[] {
  const needs = new Map<string, Need>();
  for (const text of new Set(events)) {
    const event = parseEvent(text);
    const catalogues = cataloguesFor(event, scope);
    const found = catalogues.flatMap((catalogue) => needsOn(catalogue, event, scope.sampling));
    if (found.length === 0) throw unknownEvent(event, catalogues[0], scope.sampling);
    for (const need of found) if (!needs.has(needKey(need))) needs.set(needKey(need), need);
  }
  return [...needs.values()];
}

import { arrange, findConflict, type Arrangement, type Placement } from './arrange.ts';
import type { Catalogue, Sampling } from './catalogue.ts';
import { formatEvent } from './event.ts';
import { explainConflict } from './explain.ts';
import { resolveEvents, type Need, type Scope } from './needs.ts';
import type { Pass, Plan, PlannedGroup } from './plan.ts';

export interface PlanOptions {
  /** By default `time`, or `event` for counters that only queries can give. */
  sampling?: Sampling;
  /** Where counters that name no device go. By default, the first catalogue. */
  defaults?: Catalogue[];
  /** Counters that others are collecting. The plan fits around them, and does not list them. */
  held?: string[];
  searchSteps?: number;
}

function plannedGroup({ group, tile, needs }: Placement): PlannedGroup {
  const { device, deviceIndex } = needs[0].catalogue;
  const metrics = [...new Set(needs.flatMap((need) => (need.held ? [] : need.metrics)))];
  return { name: group.name, metrics, device, deviceIndex, tile, domain: group.domain, source: group.source };
}

function passOf(placements: Placement[]): Pass {
  const asked = placements.filter(({ needs }) => needs.some(({ held }) => !held));
  const events = asked.flatMap(({ group, needs }) =>
    needs
      .filter(({ held }) => !held)
      .map(({ event, wholeGroup }) => formatEvent(wholeGroup ? event : { ...event, group: group.name })),
  );
  return { groups: asked.map(plannedGroup), events: [...new Set(events)] };
}

export function planOf({ passes, proven }: Arrangement, conflict: Need[], sampling: Sampling): Plan {
  return {
    compatible: passes.length <= 1,
    sampling,
    passes: passes.map(passOf),
    conflicts: conflict.map(({ event }) => formatEvent(event)),
    explanation: conflict.length > 0 ? explainConflict(conflict) : null,
    proven,
  };
}

function resolveInEitherMode(events: string[], scope: Omit<Scope, 'sampling'>): [Need[], Sampling] {
  try {
    return [resolveEvents(events, { ...scope, sampling: 'time' }), 'time'];
  } catch (timeError) {
    try {
      return [resolveEvents(events, { ...scope, sampling: 'event' }), 'event'];
    } catch {
      throw timeError;
    }
  }
}

/** Arranges counters into the fewest passes. Throws for an unknown counter, with the names near it. */
export function planEvents(catalogues: Catalogue[], events: string[], options: PlanOptions = {}): Plan {
  const scope = { catalogues, defaults: options.defaults ?? catalogues.slice(0, 1) };
  const [needs, sampling] = options.sampling
    ? [resolveEvents(events, { ...scope, sampling: options.sampling }), options.sampling]
    : resolveInEitherMode(events, scope);
  const held = resolveEvents(options.held ?? [], { ...scope, sampling }).map((need) => ({ ...need, held: true }));
  const all = [...needs, ...held];
  return planOf(
    arrange(all, sampling, options.searchSteps),
    findConflict(all, sampling, options.searchSteps),
    sampling,
  );
}

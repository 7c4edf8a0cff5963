import type { Rule } from '../../shared/alerts/rule.ts';
import { ZescopeError } from '../../shared/base/errors.ts';
import { nearMatches } from '../../shared/counters/near-matches.ts';
import { matchesPattern } from '../../shared/base/patterns.ts';
import { quantities, seriesName, type Quantity } from '../../shared/telemetry/quantities.ts';
import { listed, quoted } from '../../shared/base/words.ts';
import { DERIVED_NAMES } from '../../shared/verdict/counters/derived.ts';
import { derivedByGroup } from '../../shared/verdict/counters/derived-groups.ts';
import type { App } from '../app/app.ts';
import { deviceRegistry } from '../devices/registry.ts';
import { catalogues } from '../counters/catalogues.ts';
import { telemetry } from '../telemetry/telemetry.ts';

async function telemetryNames(app: App): Promise<string[]> {
  const sensors = (await app.get(telemetry).read()).flatMap((card) => card.sensors);
  return sensors.flatMap(({ name, readings }) =>
    (Object.keys(readings) as Quantity[])
      .filter((quantity) => quantities[quantity].series)
      .map((quantity) => seriesName(name, quantity)),
  );
}

async function counterNames(app: App, patterns: string[]): Promise<string[]> {
  const devices = (await app.get(deviceRegistry).list()).devices.filter(({ unavailable }) => !unavailable.counters);
  const all = await Promise.all(devices.map((device) => app.get(catalogues).of(device)));
  // Going through a thousand groups takes a while, so it is done only for a rule that needs it.
  const isWanted = DERIVED_NAMES.some((name) => patterns.some((pattern) => matchesPattern(pattern, name)));
  const alike = new Map(all.map((catalogue) => [catalogue.deviceName, catalogue]));
  const derived = isWanted ? [...alike.values()].flatMap(derivedByGroup).flatMap(({ names }) => names) : [];
  return [...all.flatMap(({ metrics }) => metrics.map(({ name }) => name)), ...derived];
}

/** A rule on a misspelt series would stay silent for ever, so it is refused. */
export async function checkSeriesExist(app: App, rules: Rule[]): Promise<void> {
  const patterns = rules.flatMap(({ condition }) => ('series' in condition ? condition.series : []));
  if (patterns.length === 0) return;
  const names = [...new Set([...(await telemetryNames(app)), ...(await counterNames(app, patterns))])];
  const unknown = patterns.find((pattern) => !names.some((name) => matchesPattern(pattern, name)));
  // With no GPU in sight there is nothing to check against.
  if (unknown === undefined || names.length === 0) return;
  const near = nearMatches(unknown, names);
  throw new ZescopeError('input', `No device has a series named "${unknown}".`, {
    fix: near.length > 0 ? `Did you mean ${listed(near.map(quoted), 'or')}?` : undefined,
  });
}

import { group as groupBy } from 'd3-array';
import { alertStore, type AlertStore } from '../../alerts/store.ts';
import type { App } from '../../app/app.ts';
import { telemetry } from '../../telemetry/telemetry.ts';
import { cardSamples, metricHelp, type Sample } from './card-samples.ts';

export function alertSamples(store: AlertStore): Sample[] {
  const firing = groupBy(store.firing(), ({ rule }) => rule.id);
  return store.rules().map(({ id, name }) => ({
    name: 'zescope_alerts_firing',
    labels: { rule_id: id, rule: name },
    value: firing.get(id)?.length ?? 0,
  }));
}

/** A registry of its own for each scrape, so that a reading that has gone missing leaves no stale value. */
async function render(samples: Sample[]): Promise<{ contentType: string; text: string }> {
  // It takes megabytes, and most servers are never scraped.
  const { Counter, Gauge, Registry } = await import('prom-client');
  const registry = new Registry();
  for (const [name, help] of Object.entries(metricHelp)) {
    const own = samples.filter((sample) => sample.name === name);
    if (own.length === 0) continue;
    const labelNames = [...new Set(own.flatMap(({ labels }) => Object.keys(labels)))];
    const metric = new (name.endsWith('_total') ? Counter : Gauge)({ name, help, labelNames, registers: [registry] });
    for (const { labels, value } of own) metric.inc(labels, value);
  }
  return { contentType: registry.contentType, text: await registry.metrics() };
}

export async function scrape(app: App): ReturnType<typeof render> {
  const cards = await app.get(telemetry).read();
  return render([...cards.flatMap(cardSamples), ...alertSamples(app.get(alertStore))]);
}

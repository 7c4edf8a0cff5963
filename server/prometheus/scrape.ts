import { Counter, Gauge, Registry } from 'prom-client';
import { alertsTopic, rulesTopic } from '../../shared/api/alerts.ts';
import type { App } from '../app.ts';
import { telemetry } from '../telemetry/telemetry.ts';
import { topics } from '../topics.ts';
import { cardSamples, metricHelp, type Sample } from './card-samples.ts';

function alertSamples(app: App): Sample[] {
  const firing = app
    .get(topics)
    .read(alertsTopic)
    .filter(({ state }) => state === 'firing');
  return app
    .get(topics)
    .read(rulesTopic)
    .map(({ id, name }) => ({
      name: 'zescope_alerts_firing',
      labels: { rule_id: id, rule: name },
      value: firing.filter(({ rule }) => rule.id === id).length,
    }));
}

/** A registry of its own for each scrape, so that a reading that has gone missing leaves no stale value. */
export async function render(samples: Sample[]): Promise<{ contentType: string; text: string }> {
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
  return render([...cards.flatMap(cardSamples), ...alertSamples(app)]);
}

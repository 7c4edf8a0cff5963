import { describeAlert, type Alert } from '../../shared/alerts/alert.ts';
import type { Rule } from '../../shared/alerts/rule.ts';
import { chartedSeries } from '../../shared/telemetry/summary.ts';
import type { App } from '../app/app.ts';
import { SERVER_NAME } from '../app/users.ts';
import { recorder } from '../recordings/recorder/recorder.ts';
import { telemetry } from '../telemetry/telemetry.ts';

const nanoseconds = (seconds: number): bigint => BigInt(Math.round(seconds * 1e9));

/** Starts the recording around an alert's start, and gives its id. It opens on the series that fired, and on that GPU. */
export function saveAround(app: App, alert: Alert, startNs: bigint, save: NonNullable<Rule['save']>): Promise<string> {
  const card = app.get(telemetry).latest.find(({ uuid }) => uuid === alert.device);
  const watched = [...new Set([alert.series ?? [], card ? chartedSeries(card, alert.tile) : []].flat())];
  return app
    .get(recorder)
    .startStretch(
      { name: `${alert.rule.name}: ${describeAlert(alert)}`, owner: SERVER_NAME, watched },
      { startNs: startNs - nanoseconds(save.beforeSeconds), endNs: startNs + nanoseconds(save.afterSeconds) },
    );
}

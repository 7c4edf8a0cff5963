import { describeAlert, type Alert } from '../../shared/alerts/alert.ts';
import type { Rule } from '../../shared/alerts/rule.ts';
import type { App } from '../app/app.ts';
import { SERVER_NAME } from '../app/caller.ts';
import { recorder } from '../recordings/recorder/recorder.ts';
import { telemetry } from '../telemetry/telemetry.ts';
import { liveTimeline } from '../live/live.ts';

/** Saves the live timeline around an alert's start, and gives the recording's id. */
export async function saveAround(
  app: App,
  alert: Alert,
  startNs: bigint,
  { beforeSeconds, afterSeconds }: NonNullable<Rule['save']>,
): Promise<string> {
  await app.get(telemetry).flush();
  const atNs = app.get(liveTimeline).place(startNs);
  const { id } = await app.get(recorder).saveRange({
    name: `${alert.rule.name}: ${describeAlert(alert)}`,
    owner: SERVER_NAME,
    startNs: atNs - beforeSeconds * 1e9,
    endNs: atNs + afterSeconds * 1e9,
  });
  return id;
}

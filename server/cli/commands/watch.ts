import { describeAlert, type Alert } from '../../../shared/alerts/alert.ts';
import { parseCondition } from '../../../shared/alerts/condition-text.ts';
import type { Condition } from '../../../shared/alerts/rule.ts';
import { endWatch, readWatch, startWatch } from '../../../shared/api/alerts.ts';
import { listDevices } from '../../../shared/api/devices.ts';
import type { Api } from '../../../shared/protocol/endpoint.ts';
import { ALL_DEVICES } from '../../../shared/api/metrics.ts';
import { getTelemetry } from '../../../shared/api/telemetry.ts';
import { errorBody } from '../../../shared/base/errors.ts';
import type { CardTelemetry } from '../../../shared/telemetry/state.ts';
import { headline } from '../../../shared/telemetry/summary.ts';
import { locationName } from '../../../shared/telemetry/text.ts';
import { formatValue } from '../../../shared/base/units.ts';
import { namedCounters } from '../../alerts/named-counters.ts';
import { CliCommand } from '../command.ts';
import { startCounting, type StopCounting } from '../../counters/event-sets/counting.ts';
import { countersOption } from '../options/common.ts';
import { option, repeated, waitingTime } from '../options/values.ts';
import type { Outcome, Session } from '../session.ts';
import { warn } from '../terminal/stderr.ts';
import { formatMoment, print } from '../terminal/text.ts';
import { titleAmong } from '../text/devices.ts';

interface WatchOptions {
  when?: string[];
  event?: string[];
  duration?: number;
}

const USUAL_CONDITIONS = ['* temperature changes by 5', 'throttling', 'device lost'];
const FIGURES = { temperature: '°C', actualFrequency: 'MHz', power: 'W' } as const;

function startingLines(card: CardTelemetry): string[] {
  return [null, ...card.tiles.map(({ tile }) => tile)].map((tile) => {
    const figures = Object.entries(FIGURES).flatMap(([quantity, unit]) => {
      const { value } = headline(card, tile, quantity as keyof typeof FIGURES).reading;
      return value === undefined ? [] : formatValue(value, unit);
    });
    return `${locationName(tile)}: ${figures.join(', ') || card.status.message}`;
  });
}

async function startingState(api: Api, device?: string): Promise<string[]> {
  const [{ devices: cards }, { devices }] = await Promise.all([
    api.call(getTelemetry, { device }),
    api.call(listDevices, {}),
  ]);
  return cards.flatMap((card) => [titleAmong(devices, card.uuid, card.name), ...startingLines(card)]);
}

async function streamFor(session: Session<WatchOptions>, conditions: Condition[]): Promise<StopCounting | undefined> {
  const { event = [], device = ALL_DEVICES, server } = session.options;
  const events = [...event, ...(await namedCounters(session.api, conditions, session.options.device))];
  if (events.length === 0) return undefined;
  return startCounting(session.api, { events, device }).catch((error: unknown) => {
    // A server's viewer may start nothing, but still sees what others stream.
    const { kind, message } = errorBody(error);
    if (kind !== 'denied' || !server || event.length > 0) throw error;
    warn(`Counters are watched only while someone else streams them. ${message}`);
    return undefined;
  });
}

/** Prints how things stand, then each change until the time is up or Ctrl-C. Gives the alerts, under --json. */
async function printChanges({ api, options, signal }: Session<WatchOptions>, id: string): Promise<Alert[]> {
  const { device, duration, json } = options;
  const log = (line: string, at: string | number = Date.now()): void =>
    print(json ? process.stderr : process.stdout, `${formatMoment(at)}  ${line}`);
  const ending = new AbortController();
  const stop = AbortSignal.any([signal, ending.signal]);
  const timer = duration && setTimeout(() => ending.abort(), duration / 1e6);
  const heard: Alert[] = [];
  try {
    for (const line of await startingState(api, device)) log(line);
    while (!stop.aborted) {
      const { alerts, skipped } = await api.call(readWatch, { id }, { signal: stop });
      if (skipped > 0) log(`${skipped} changes came too fast to show`);
      for (const alert of alerts) log(describeAlert(alert), alert.endedAt ?? alert.startedAt);
      if (json) heard.push(...alerts);
    }
  } catch (error) {
    if (!stop.aborted) throw error;
  } finally {
    clearTimeout(timer);
  }
  return heard;
}

async function watch(session: Session<WatchOptions>): Promise<Outcome> {
  const { api, options } = session;
  const conditions = (options.when ?? USUAL_CONDITIONS).map((text) => parseCondition(text));
  const rules = conditions.map((condition) => ({ condition, device: options.device }));
  const { id } = await api.call(startWatch, { rules });
  const stopCounting = await streamFor(session, conditions);
  const alerts = await printChanges(session, id).finally(stopCounting);
  await api.call(endWatch, { id });
  return { json: { alerts } };
}

export const watchCommand = (): CliCommand =>
  new CliCommand(
    'watch',
    'print changes as they happen',
    'The usual ones are 5 °C of temperature, throttling and lost devices.',
  )
    .addOptions(
      option(
        '--when <condition>',
        'a condition, as for `alerts add`, in place of the usual; may be repeated',
        repeated,
      ),
      countersOption('counters to stream, for a condition that has a *'),
      option('--duration <duration>', 'stop after this long (default: at Ctrl-C)', waitingTime),
    )
    .examples('zescope watch --simulate max --when "Card power > 300" --duration 1s')
    .runs(watch);

import type { Command } from 'commander';
import { describeAlert, type Alert } from '../../../shared/alerts/alert.ts';
import { parseCondition } from '../../../shared/alerts/condition-text.ts';
import { matchesPattern, type Condition } from '../../../shared/alerts/rule.ts';
import { endWatch, readWatch, startWatch } from '../../../shared/api/alerts.ts';
import { listDevices } from '../../../shared/api/devices.ts';
import { ALL_DEVICES, getCatalogue } from '../../../shared/api/metrics.ts';
import { getTelemetry } from '../../../shared/api/telemetry.ts';
import { errorBody } from '../../../shared/errors.ts';
import { lookupOf } from '../../../shared/metrics/lookup.ts';
import { findDevice } from '../../../shared/model/find-device.ts';
import type { CardTelemetry } from '../../../shared/telemetry/state.ts';
import { headline } from '../../../shared/telemetry/summary.ts';
import { formatValue, parseDuration } from '../../../shared/units.ts';
import { startCounting, type StopCounting } from '../counting.ts';
import { defineAction, type Session } from '../session.ts';
import { examples, printable } from '../text.ts';

interface WatchOptions {
  when: string[];
  event: string[];
  duration?: string;
}

const USUAL_CONDITIONS = ['* temperature changes by 5', 'throttling', 'device lost'];
const FIGURES = { temperature: '°C', actualFrequency: 'MHz', power: 'W' } as const;
/** The longest that a timer can wait. */
const MAX_DURATION_MS = 2 ** 31 - 1;

function startingLines(card: CardTelemetry): string[] {
  return [null, ...card.tiles.map(({ tile }) => tile)].map((tile) => {
    const figures = Object.entries(FIGURES).flatMap(([quantity, unit]) => {
      const { value } = headline(card, tile, quantity as keyof typeof FIGURES).reading;
      return value === undefined ? [] : formatValue(value, unit);
    });
    return `${card.name}${tile === null ? '' : `, tile ${tile}`}: ${figures.join(', ') || card.status.message}`;
  });
}

/** The counters that conditions name in full. A star could match more than one pass holds, so it takes `-e`. */
async function namedCounters({ api, options }: Session<WatchOptions>, conditions: Condition[]): Promise<string[]> {
  const names = conditions.flatMap((each) => ('series' in each && !each.series.includes('*') ? each.series : []));
  if (names.length === 0) return [];
  const { devices } = await api.call(listDevices, {});
  const watched = options.device === undefined ? devices : [findDevice(devices, options.device)];
  const catalogues = await Promise.all(
    watched
      .filter(({ unavailable }) => !unavailable.counters)
      .map(({ uuid }) => api.call(getCatalogue, { device: uuid })),
  );
  const streamable = new Set(catalogues.flatMap((catalogue) => [...lookupOf(catalogue, 'time').homes.keys()]));
  return [...streamable].filter((metric) => names.some((name) => matchesPattern(name, metric)));
}

async function streamFor(session: Session<WatchOptions>, conditions: Condition[]): Promise<StopCounting | undefined> {
  const { event, device = ALL_DEVICES, server } = session.options;
  const events = [...event, ...(await namedCounters(session, conditions))];
  if (events.length === 0) return undefined;
  return startCounting(session.api, { events, device }).catch((error: unknown) => {
    // A server's viewer may start nothing, but still sees what others stream.
    const { kind, message } = errorBody(error);
    if (kind !== 'denied' || !server || event.length > 0) throw error;
    process.stderr.write(printable(`zescope: Counters are watched only while someone else streams them. ${message}\n`));
    return undefined;
  });
}

async function watch(session: Session<WatchOptions>): Promise<Alert[]> {
  const { api, options, signal } = session;
  const { when, device, duration, json } = options;
  const print = (line: string, at = new Date()): void =>
    void (json ? process.stderr : process.stdout).write(`${at.toISOString()}  ${printable(line)}\n`);
  const durationMs = duration && Math.min(parseDuration(duration) / 1e6, MAX_DURATION_MS);
  const rules = (when.length > 0 ? when : USUAL_CONDITIONS).map((text) => ({
    condition: parseCondition(text),
    device,
  }));

  const { id } = await api.call(startWatch, { rules });
  const heard: Alert[] = [];
  const ending = new AbortController();
  const stop = AbortSignal.any([signal, ending.signal]);
  const stopCounting = await streamFor(
    session,
    rules.map(({ condition }) => condition),
  );
  const timer = durationMs ? setTimeout(() => ending.abort(), durationMs) : undefined;
  try {
    for (const line of (await api.call(getTelemetry, { device })).devices.flatMap(startingLines)) print(line);
    while (!stop.aborted) {
      const { alerts, skipped } = await api.call(readWatch, { id }, { signal: stop });
      if (skipped > 0) print(`${skipped} changes came too fast to show`);
      for (const alert of alerts) print(describeAlert(alert), new Date(alert.endedAt ?? alert.startedAt));
      if (json) heard.push(...alerts);
    }
  } catch (error) {
    if (!stop.aborted) throw error;
  } finally {
    clearTimeout(timer);
    await stopCounting?.();
  }
  await api.call(endWatch, { id });
  return heard;
}

export function addWatchCommand(program: Command): void {
  const command = program
    .command('watch')
    .description('print changes as they happen: temperature, throttling and lost devices, or conditions of your own')
    .option(
      '--when <condition>',
      'a condition, in place of the usual ones; may be repeated',
      (text, all: string[]) => [...all, text],
      [],
    )
    .option(
      '-e, --event <events>',
      'counters to stream for a condition that has a *',
      (text, all: string[]) => [...all, ...text.split(',')],
      [],
    )
    .option('--duration <duration>', 'stop after this long, and not only at Ctrl-C')
    .addHelpText(
      'after',
      examples(
        'zescope watch --simulate max',
        'zescope watch --when "GPU temperature changes by 2" --when "throttling for 1s"',
      ),
    );
  defineAction<WatchOptions>(command, async (session) => {
    const alerts = await watch(session);
    return session.options.json ? { json: { alerts }, text: () => '' } : undefined;
  });
}

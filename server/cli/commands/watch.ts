import type { Command } from 'commander';
import { describeAlert, type Alert } from '../../../shared/alerts/alert.ts';
import { parseCondition } from '../../../shared/alerts/condition-text.ts';
import { endWatch, readWatch, startWatch } from '../../../shared/api/alerts.ts';
import { startStreaming } from '../../../shared/api/metrics.ts';
import { getTelemetry } from '../../../shared/api/telemetry.ts';
import type { CardTelemetry } from '../../../shared/telemetry/state.ts';
import { headline } from '../../../shared/telemetry/summary.ts';
import { formatValue, parseDuration } from '../../../shared/units.ts';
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

async function watch({ api, options, signal }: Session<WatchOptions>): Promise<Alert[]> {
  const { when, event, device, duration, json } = options;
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
  const timer = durationMs ? setTimeout(() => ending.abort(), durationMs) : undefined;
  const stop = AbortSignal.any([signal, ending.signal]);
  try {
    if (event.length > 0) await api.call(startStreaming, { device: device ?? 'all', events: event });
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
      'counters to stream for the conditions',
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

import { setTimeout as sleep } from 'node:timers/promises';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { listDevices } from '../../../shared/api/devices.ts';
import {
  getFrequency,
  restoreFrequency,
  setFrequency,
  type FrequencyRange,
  type FrequencyState,
} from '../../../shared/api/frequency.ts';
import { getTelemetry } from '../../../shared/api/telemetry.ts';
import { ZescopeError } from '../../../shared/errors.ts';
import type { Device } from '../../../shared/model/device.ts';
import { findDevice } from '../../../shared/model/find-device.ts';
import { telemetrySources } from '../../../shared/telemetry/state.ts';
import { parseDuration } from '../../../shared/units.ts';
import { tileNumber } from '../option-values.ts';
import { defineAction, type Outcome, type Session } from '../session.ts';
import { describeFrequencies, describeTelemetry } from '../telemetry-text.ts';
import { examples } from '../text.ts';

interface FrequencyOptions {
  set?: FrequencyRange;
  tile?: number;
  duration?: string;
  restore?: boolean;
}

function parseRange(text: string): FrequencyRange {
  const match = /^(\d+(?:\.\d+)?)(?:\s*(?:-|–|,|\.\.)\s*(\d+(?:\.\d+)?))?\s*(?:mhz)?$/i.exec(text.trim());
  if (!match) throw new InvalidArgumentError('Give MHz as MIN-MAX, such as 800-1200, or one clock to pin.');
  return { minMHz: Number(match[1]), maxMHz: Number(match[2] ?? match[1]) };
}

/** The device that `--device` names, or else all that have telemetry. Throws the reason if there is none. */
async function chosenDevices({ api, options }: Session<object>): Promise<Device[]> {
  const { devices, problems } = await api.call(listDevices, {});
  if (options.device !== undefined) return [findDevice(devices, options.device, 'telemetry')];
  const gpus = devices.filter(({ unavailable }) => !unavailable.telemetry);
  if (gpus.length > 0) return gpus;
  const causes = problems.filter(({ source }) => telemetrySources.includes(source));
  throw new ZescopeError('environment', ['No GPU has telemetry.', ...causes.map(({ message }) => message)].join(' '), {
    fix:
      causes.find(({ reason }) => reason === 'denied')?.fix ??
      '`zescope doctor` says more, and `--simulate arc` gives one to try.',
  });
}

const frequencyOutcome = (devices: FrequencyState[]): Outcome => ({
  json: { devices },
  text: () => describeFrequencies(devices),
});

async function setRange(session: Session<FrequencyOptions>, range: FrequencyRange): Promise<Outcome> {
  const { api, options, signal } = session;
  const seconds = options.duration === undefined ? undefined : parseDuration(options.duration) / 1e9;
  const [{ uuid: device }] = await chosenDevices(session);
  const state = await api.call(setFrequency, { device, ...range, tile: options.tile, seconds });
  if (options.server) return frequencyOutcome([state]);
  // With no server, this process holds the lease, and the range goes back when it ends.
  process.stderr.write(`${describeFrequencies([state])}\nPress Ctrl-C to restore it sooner.\n`);
  await sleep(Math.max(0, (state.hold?.untilMs ?? 0) - Date.now()), undefined, { signal }).catch(() => {});
  const restored = await api.call(restoreFrequency, { device });
  return {
    json: { devices: [state], restored: [restored] },
    text: () => `Restored.\n${describeFrequencies([restored])}`,
  };
}

async function frequency(session: Session<FrequencyOptions>): Promise<Outcome> {
  const { api, options } = session;
  if (options.set) return setRange(session, options.set);
  if (options.tile !== undefined || options.duration !== undefined) {
    throw new ZescopeError('input', '--tile and --duration go with --set.');
  }
  const devices = await chosenDevices(session);
  const endpoint = options.restore ? restoreFrequency : getFrequency;
  return frequencyOutcome(await Promise.all(devices.map(({ uuid }) => api.call(endpoint, { device: uuid }))));
}

export function addTelemetryCommands(program: Command): void {
  const telemetry = program
    .command('telemetry')
    .description("print each GPU's identity, sensors and processes, with the reason for each reading that is missing")
    .addHelpText('after', examples('zescope telemetry --simulate max --device 0'));
  defineAction(telemetry, async (session) => {
    await chosenDevices(session);
    const result = await session.api.call(getTelemetry, { device: session.options.device });
    return { json: result, text: () => describeTelemetry(result.devices) };
  });

  const command = program
    .command('frequency')
    .description('show, set or restore GPU frequency ranges')
    .option('--set <min-max>', 'the range in MHz, or one clock to pin, for --device or else the first GPU', parseRange)
    .option('--tile <n>', 'set only this tile', tileNumber)
    .option('--duration <time>', 'how long until the range goes back (default: 1h)')
    .addOption(new Option('--restore', 'put the original range back').conflicts('set'))
    .option('--allow-frequency-control', 'needed for --set without --server; the command then holds the range itself')
    .addHelpText(
      'after',
      examples(
        'zescope frequency --simulate max',
        'zescope frequency --allow-frequency-control --set 1200 --duration 10m',
        'zescope frequency --server URL --device 0 --tile 1 --set 800-1200',
      ),
    );
  defineAction(command, frequency);
}

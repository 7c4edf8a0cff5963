import { InvalidArgumentError } from 'commander';
import { getFrequency, restoreFrequency, setFrequency, type FrequencyState } from '../../../shared/api/frequency.ts';
import type { FrequencyRange } from '../../../shared/telemetry/frequency.ts';
import { ZescopeError } from '../../../shared/base/errors.ts';
import type { Device } from '../../../shared/model/device.ts';
import { CliCommand } from '../command.ts';
import { tileOption } from '../options/common.ts';
import { duration, option, secondsOf } from '../options/values.ts';
import { waitFor, type Outcome, type Session } from '../session.ts';
import { tell } from '../terminal/stderr.ts';
import { describeFrequencies } from '../text/telemetry.ts';
import { devicesWithTelemetry } from './telemetry.ts';

interface FrequencyOptions {
  set?: FrequencyRange;
  tile?: number;
  duration?: number;
  restore?: boolean;
}

function frequencyRange(text: string): FrequencyRange {
  const match = /^(\d+(?:\.\d+)?)(?:\s*(?:-|–|,|\.\.)\s*(\d+(?:\.\d+)?))?\s*(?:mhz)?$/i.exec(text.trim());
  if (!match) throw new InvalidArgumentError('Give MHz as MIN-MAX, such as 800-1200, or one clock to pin.');
  return { minMHz: Number(match[1]), maxMHz: Number(match[2] ?? match[1]) };
}

const outcomeOf = (states: FrequencyState[], devices: Device[]): Outcome => ({
  json: { devices: states },
  text: () => describeFrequencies(states, devices),
});

async function setRange(session: Session<FrequencyOptions>, range: FrequencyRange): Promise<Outcome> {
  const { api, options } = session;
  const devices = await devicesWithTelemetry(session);
  const [{ uuid: device }] = devices;
  const durationSeconds = secondsOf(options.duration);
  const state = await api.call(setFrequency, { device, ...range, tile: options.tile, durationSeconds });
  if (options.server) return outcomeOf([state], devices);
  // With no server, this process holds the lease, and the range goes back when it ends.
  tell(`${describeFrequencies([state], devices)}\nCtrl-C restores it sooner.`);
  await waitFor(session, 'Holding the range', Math.max(0, (state.hold?.untilMs ?? 0) - Date.now()) * 1e6);
  const restored = await api.call(restoreFrequency, { device });
  return {
    json: { devices: [state], restored: [restored] },
    text: () => `Restored.\n${describeFrequencies([restored], devices)}`,
  };
}

async function frequency(session: Session<FrequencyOptions>): Promise<Outcome> {
  const { api, options } = session;
  if (options.set) return setRange(session, options.set);
  if (options.duration !== undefined) throw new ZescopeError('input', '--duration goes with --set.');
  if (options.tile !== undefined && !options.restore)
    throw new ZescopeError('input', '--tile goes with --set or --restore.');
  const devices = await devicesWithTelemetry(session);
  const stateOf = ({ uuid: device }: Device): Promise<FrequencyState> =>
    options.restore ? api.call(restoreFrequency, { device, tile: options.tile }) : api.call(getFrequency, { device });
  return outcomeOf(await Promise.all(devices.map(stateOf)), devices);
}

export const frequencyCommand = (): CliCommand =>
  new CliCommand(
    'frequency',
    'show, set or restore GPU frequency ranges',
    'Without --server, the command itself holds a range that it sets, until --duration or Ctrl-C.',
  )
    .addOptions(
      option('--set <min-max>', 'the range in MHz, or one clock, for --device or else the first GPU', frequencyRange),
      tileOption('set or restore only this tile'),
      option('--duration <duration>', 'how long until the range goes back (default: 1h)', duration),
      option('--restore', 'put the original range back').conflicts('set'),
      option('--allow-frequency-control', 'needed for --set without --server'),
    )
    .examples('zescope frequency --simulate max', 'zescope frequency --server local --set 800-1200 --duration 10m')
    .runs(frequency);

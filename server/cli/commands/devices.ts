import { listDevices, type DeviceList } from '../../../shared/api/devices.ts';
import { findDevice } from '../../../shared/model/find-device.ts';
import { CliCommand } from '../command.ts';
import type { Outcome, Session } from '../session.ts';
import { formatTable, numeric, prose } from '../terminal/table.ts';
import { paragraphs } from '../terminal/text.ts';

function deviceTable({ devices }: DeviceList): string {
  const rows = devices.map(({ index, name, tiles, unavailable, uuid }) => [
    index,
    name,
    tiles,
    ['counters', 'telemetry', 'kernels'].filter((capability) => !(capability in unavailable)).join(' '),
    uuid,
  ]);
  return formatTable([numeric('#'), prose('Name'), numeric('Tiles'), prose('Offers'), 'UUID'], rows) || 'No devices.';
}

function whyNoGpu({ devices, problems }: DeviceList): string | undefined {
  if (devices.some(({ kind }) => kind !== 'cpu')) return undefined;
  return [
    'No GPU was found. `zescope doctor` says more; `--simulate arc` gives one to try.',
    ...problems.map(({ source, message }) => `  ${source}: ${message}`),
  ].join('\n');
}

async function showDevices({ api, options }: Session): Promise<Outcome> {
  const all = await api.call(listDevices, {});
  if (options.device === undefined) return { json: all, text: () => paragraphs(deviceTable(all), whyNoGpu(all)) };
  const one = { devices: [findDevice(all.devices, options.device)], problems: [] };
  return { json: one, text: () => deviceTable(one) };
}

export const devicesCommand = (): CliCommand =>
  new CliCommand('devices', 'list the devices and what each offers')
    .examples('zescope devices --simulate max')
    .runs(showDevices);

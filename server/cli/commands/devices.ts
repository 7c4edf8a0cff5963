import type { Command } from 'commander';
import { listDevices, type DeviceList } from '../../../shared/api/devices.ts';
import { findDevice } from '../../../shared/model/find-device.ts';
import { defineAction } from '../session.ts';
import { examples, formatTable, printable } from '../text.ts';

function describe({ devices, problems }: DeviceList): string {
  const rows = devices.map(({ index, name, simulated, tiles, unavailable, uuid }) => [
    index,
    simulated && !/simulated/i.test(name) ? `${name} (simulated)` : name,
    tiles,
    ['counters', 'telemetry', 'kernels'].filter((capability) => !(capability in unavailable)).join(' '),
    uuid,
  ]);
  const table = rows.length > 0 ? formatTable(['#', 'Name', 'Tiles', 'Offers', 'UUID'], rows, [0, 2]) : 'No devices.';
  if (devices.some(({ kind }) => kind !== 'cpu')) return table;
  const reasons = problems.map(({ source, message }) => printable(`  ${source}: ${message}`));
  return [
    table,
    '',
    'No GPU was found. `zescope doctor` says more, and `--simulate arc` gives one to try.',
    ...reasons,
  ].join('\n');
}

export function addDeviceCommands(program: Command): void {
  const command = program
    .command('devices')
    .description('list the devices and what each offers')
    .addHelpText('after', examples('zescope devices --simulate max'));
  defineAction(command, async ({ api, options }) => {
    const list = await api.call(listDevices, {});
    const shown =
      options.device === undefined ? list : { devices: [findDevice(list.devices, options.device)], problems: [] };
    return { json: shown, text: () => describe(shown) };
  });
}

import type { Command } from 'commander';
import { runDoctor, type Check } from '../../../shared/api/doctor.ts';
import type { Device } from '../../../shared/model/device.ts';
import { findDevice } from '../../../shared/model/find-device.ts';
import { defineAction } from '../session.ts';
import { examples, printable } from '../text.ts';

function describeCheck({ state, capability, message, fix }: Check): string {
  return `  ${(state === 'failed' ? 'FAILED' : state).padEnd(8)}${capability}: ${message}${fix ? `\n          Fix: ${fix}` : ''}`;
}

function describe(devices: Device[], checks: Check[]): string {
  const section = (title: string, uuid?: string): string =>
    [title, ...checks.filter(({ device }) => device === uuid).map(describeCheck)].join('\n');
  return printable(
    [
      section('This machine'),
      ...devices.map(({ index, name, uuid }) => section(`Device ${index}: ${name}`, uuid)),
    ].join('\n\n'),
  );
}

export function addDoctorCommand(program: Command): void {
  const command = program
    .command('doctor')
    .description('say what works here, and for what does not, the cause and the fix; exits 1 if a check failed')
    .addHelpText('after', examples('zescope doctor'));
  defineAction(command, async ({ api, options }) => {
    const found = await api.call(runDoctor, {});
    const devices = options.device === undefined ? found.devices : [findDevice(found.devices, options.device)];
    const checks = found.checks.filter(({ device }) => !device || devices.some(({ uuid }) => uuid === device));
    const json = { ...found, devices, checks };
    const exitCode = json.checks.some(({ state }) => state === 'failed') ? 1 : 0;
    return { json, text: () => describe(json.devices, json.checks), exitCode };
  });
}

import { runDoctor, type Check } from '../../../shared/api/doctor.ts';
import type { Device } from '../../../shared/model/device.ts';
import { findDevice } from '../../../shared/model/find-device.ts';
import { CliCommand } from '../command.ts';
import { exitCodes } from '../exit-codes.ts';
import type { Outcome, Session } from '../session.ts';
import { paragraphs } from '../terminal/text.ts';
import { deviceTitle } from '../text/devices.ts';

function checkLines({ state, capability, message, fix }: Check): string[] {
  const line = (label: string, text: string): string => `  ${label.padEnd(8)}${text}`;
  return [
    line(state === 'failed' ? 'FAILED' : state, `${capability}: ${message}`),
    ...(fix ? [line('', `Fix: ${fix}`)] : []),
  ];
}

function describe(devices: Device[], checks: Check[]): string {
  const section = (title: string, uuid?: string): string =>
    [title, ...checks.filter(({ device }) => device === uuid).flatMap(checkLines)].join('\n');
  return paragraphs(section('This machine'), ...devices.map((device) => section(deviceTitle(device), device.uuid)));
}

async function examine({ api, options, report }: Session): Promise<Outcome> {
  report({ message: 'Checking' });
  const found = await api.call(runDoctor, {});
  const devices = options.device === undefined ? found.devices : [findDevice(found.devices, options.device)];
  const checks = found.checks.filter(({ device }) => !device || devices.some(({ uuid }) => uuid === device));
  return {
    json: { ...found, devices, checks },
    text: () => describe(devices, checks),
    exitCode: checks.some(({ state }) => state === 'failed') ? exitCodes.failedCheck : exitCodes.success,
  };
}

export const doctorCommand = (): CliCommand =>
  new CliCommand(
    'doctor',
    'say what works here, and how to fix the rest',
    'It exits with 1 if something that is present fails.',
  )
    .examples('zescope doctor')
    .runs(examine);

import { listDevices } from '../../../shared/api/devices.ts';
import { getTelemetry } from '../../../shared/api/telemetry.ts';
import { ZescopeError } from '../../../shared/base/errors.ts';
import type { Device } from '../../../shared/model/device.ts';
import { findDevice } from '../../../shared/model/find-device.ts';
import { telemetrySources } from '../../../shared/telemetry/state.ts';
import { CliCommand } from '../command.ts';
import type { Outcome, Session } from '../session.ts';
import { describeTelemetry } from '../text/telemetry.ts';

/** The device that `--device` names, or else all that have telemetry. Throws the reason if there is none. */
export async function devicesWithTelemetry({ api, options }: Session): Promise<Device[]> {
  const { devices, problems } = await api.call(listDevices, {});
  if (options.device !== undefined) return [findDevice(devices, options.device, 'telemetry')];
  const gpus = devices.filter(({ unavailable }) => !unavailable.telemetry);
  if (gpus.length > 0) return gpus;
  const causes = problems.filter(({ source }) => telemetrySources.includes(source));
  throw new ZescopeError('environment', ['No GPU has telemetry.', ...causes.map(({ message }) => message)].join(' '), {
    fix:
      causes.find(({ reason }) => reason === 'denied')?.fix ??
      `\`zescope doctor\` says more${options.simulate ? '' : ', and `--simulate arc` gives one to try'}.`,
  });
}

async function showTelemetry(session: Session): Promise<Outcome> {
  const devices = await devicesWithTelemetry(session);
  const json = await session.api.call(getTelemetry, { device: session.options.device });
  return { json, text: () => describeTelemetry(json.devices, devices) };
}

export const telemetryCommand = (): CliCommand =>
  new CliCommand(
    'telemetry',
    'print each GPU’s identity, sensors and processes',
    'A reading that is missing has its reason.',
  )
    .examples('zescope telemetry --simulate max --device 0')
    .runs(showTelemetry);

import * as z from 'zod';
import { ZescopeError } from '../base/errors.ts';
import { hasId, type Capability, type Device } from './device.ts';

/** How a request names a device: by its index, its UUID or `cpu`. */
export const deviceSelector = z.union([z.string().max(64), z.int().min(0).transform(String)]);

/**
 * The device that an index, a UUID or `cpu` names. With no name, the first that has the capability.
 * Throws with the device's own reason if it lacks the capability.
 */
export function findDevice(devices: Device[], name: string | number | undefined, capability?: Capability): Device {
  const lacks = (device: Device): boolean => capability !== undefined && capability in device.unavailable;
  const text = name === undefined ? undefined : String(name).trim().toLowerCase();
  const device =
    text === undefined
      ? (devices.find((candidate) => !lacks(candidate)) ?? devices.at(0))
      : devices.find((one) => text === String(one.index) || text === one.uuid.toLowerCase() || hasId(one, text));

  if (!device) {
    if (text === undefined || text === 'cpu' || devices.length === 0) {
      const message = text === 'cpu' ? 'The CPU needs an OpenCL driver, such as PoCL.' : 'No device was found.';
      throw new ZescopeError('environment', message, { fix: 'Run `zescope doctor` to see what is missing.' });
    }
    const known = devices.map(({ index, name }) => `${index} (${name})`).join(', ');
    throw new ZescopeError('input', `There is no device "${name}". The devices are: ${known}.`);
  }
  const missing = capability && device.unavailable[capability];
  if (missing) {
    throw new ZescopeError('environment', `No ${capability} on ${device.name}: ${missing.message}`, {
      fix: missing.fix,
    });
  }
  return device;
}

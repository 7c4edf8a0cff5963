import { ZescopeError } from '../../shared/base/errors.ts';
import type { Device } from '../../shared/model/device.ts';
import type { App, Service } from '../app/app.ts';
import { telemetryCounterBackends } from '../drivers/all.ts';
import type { CounterBackend } from './backend.ts';
import { levelZeroCounters } from '../drivers/level-zero/counters/backend.ts';

export const backends: Service<CounterBackend>[] = [levelZeroCounters, ...telemetryCounterBackends];

export function backendOf(app: App, device: Device): CounterBackend {
  const backend = backends.map((service) => app.get(service)).find(({ kind }) => kind === device.kind);
  if (!backend) throw new ZescopeError('environment', `${device.name} has no counters.`);
  return backend;
}

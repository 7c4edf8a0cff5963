import type { Service } from '../app.ts';
import type { CounterBackend } from '../metrics/backend.ts';
import { gpmBackend } from './nvml/gpm.ts';

export const telemetryCounterBackends: Service<CounterBackend>[] = [gpmBackend];

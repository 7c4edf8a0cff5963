import type { Service } from '../app/app.ts';
import type { CounterBackend } from '../counters/backend.ts';
import { gpmBackend } from './nvml/gpm.ts';

export const telemetryCounterBackends: Service<CounterBackend>[] = [gpmBackend];

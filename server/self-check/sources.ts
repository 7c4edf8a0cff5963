// Holds counters or telemetry for the length of some work.
import { DEFAULT_PERIOD_NS } from '../../shared/api/metrics.ts';
import { counters } from '../metrics/counters.ts';
import type { Subscription } from '../metrics/subscription.ts';
import { telemetry } from '../telemetry/telemetry.ts';
import { PURPOSE, type Subject } from './experiment.ts';
import { gathering, type Gathered } from './samples.ts';

export function streaming<Result extends object>(
  subject: Subject,
  event: string,
  work: (subscription: Subscription) => Promise<Result>,
): Promise<Result & Gathered> {
  const { app, device, user } = subject;
  const request = { events: [event], device: device.uuid, periodNs: DEFAULT_PERIOD_NS };
  return gathering(subject, 'counters', async () => {
    const subscription = await app.get(counters).subscribe({ ...request, owner: user.name, purpose: PURPOSE });
    try {
      return await work(subscription);
    } finally {
      await subscription.release();
    }
  });
}

export function sampling<Result extends object>(
  subject: Subject,
  work: () => Promise<Result>,
): Promise<Result & Gathered> {
  return gathering(subject, 'telemetry', async () => {
    const stop = await subject.app.get(telemetry).sample();
    return work().finally(stop);
  });
}

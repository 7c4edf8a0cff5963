import { DEFAULT_PERIOD_NS } from '../../../shared/api/metrics.ts';
import { counters, type Subscription } from '../../counters/counters.ts';
import { PURPOSE, type Subject } from './experiment.ts';
import { gathering, type Gathered } from './samples.ts';

/** Streams an event during some work, sharing the counters as any other holder does. */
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

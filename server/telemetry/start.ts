import type { App } from '../app/app.ts';
import { arrivals } from './arrivals.ts';
import { feed } from '../live/feed.ts';
import { frequencyControl } from './frequency/control.ts';
import { telemetry } from './telemetry.ts';

function sampleWhileWanted(app: App): void {
  const service = app.get(telemetry);
  let held: Promise<() => Promise<void>> | undefined;
  const follow = (wanted: boolean): void => {
    const earlier = held;
    held = wanted ? service.sample() : undefined;
    void earlier?.then((stop) => stop());
  };
  app.get(feed).on('demand', follow);
  follow(app.get(feed).wanted);
}

/** What a server does unasked when it starts. */
export async function startTelemetry(app: App): Promise<void> {
  await app.get(frequencyControl).recover();
  app.get(arrivals);
  if (!app.config.sampleOnDemand) return void app.get(telemetry).sample();
  sampleWhileWanted(app);
  // Once, so that the cards are known and their hosts have ended before anyone comes.
  void app.get(telemetry).read();
}

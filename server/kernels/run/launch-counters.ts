import type { LaunchCounter } from '../../../shared/kernels/result.ts';
import type { Plan } from '../../../shared/counters/plan.ts';
import type { Device } from '../../../shared/model/device.ts';
import type { App } from '../../app/app.ts';
import { catalogues } from '../../counters/catalogues.ts';
import { counters } from '../../counters/counters.ts';
import type { LoadedLaunch } from './loaded-launch.ts';
import { badInput } from '../problem.ts';

export async function planCounters(app: App, device: Device, events: string[]): Promise<Plan> {
  const plan = await app.get(catalogues).plan({ events, device: device.uuid, sampling: 'event' });
  const stray = plan.passes.flatMap(({ groups }) => groups).find((group) => group.device !== device.uuid);
  if (stray)
    throw badInput(`An event names device ${stray.deviceIndex}, and the kernel runs on device ${device.index}.`);
  if (plan.passes.some(({ groups }) => groups.some(({ tile }) => tile)))
    throw badInput('A kernel runs on its card’s first tile, so only tile 0 can be counted.');
  return plan;
}

/** Replays the plain kernel once for each pass. Streaming pauses meanwhile, as a query needs the same hardware. */
export function countLaunch(app: App, loaded: LoadedLaunch, { passes }: Plan): Promise<LaunchCounter[]> {
  const { device, context } = loaded.session;
  return app
    .get(counters)
    .whilePaused(device.uuid, { owner: context.user.name, purpose: context.purpose }, async () => {
      const values: LaunchCounter[] = [];
      for (const [pass, { groups }] of passes.entries()) {
        context.report({ message: `Counting, pass ${pass + 1} of ${passes.length}` });
        const isAsked = ({ group, name, tile }: LaunchCounter): boolean =>
          groups.some(
            (asked) =>
              asked.name === group &&
              asked.metrics.includes(name) &&
              (asked.tile === null || tile === null || asked.tile === tile),
          );
        const counted = await loaded.count([...new Set(groups.map(({ name }) => name))]);
        values.push(...(counted ?? []).filter(isAsked));
      }
      return values;
    });
}

import { mayActAs } from '../../shared/api/endpoint.ts';
import type { App, Service } from '../app.ts';
import { OWNER } from '../caller.ts';
import { arbiter } from '../devices/arbiter.ts';
import { jobs } from '../jobs/jobs.ts';
import { OVERVIEW } from '../metrics/claim.ts';
import { accounts } from './accounts.ts';
import { presence } from './presence.ts';
import { isShared } from './sharing.ts';

/** `zescope user` may remove someone from another process, which sends no event. */
const RECHECK_INTERVAL_MS = 2000;

/** Recordings, event sets and kernel jobs need no page, so they are not among these. */
async function endAttendedLeases(app: App, name: string): Promise<void> {
  for (const { owner, attended, resource, device, end } of app.get(arbiter).leases()) {
    if (owner !== name || !attended) continue;
    app.log.info({ owner, resource, device }, 'Ending the lease of someone who has gone');
    await end?.();
  }
}

function hasLostAccess(app: App, name: string): boolean {
  if (name === OWNER.name || name === OVERVIEW.owner) return false;
  const user = app.get(accounts).find(name);
  return !user || !mayActAs(user, 'runner');
}

/** Gives back what people hold when they disconnect from a shared server, or may no longer use the GPU. */
export const absences: Service<{ close: () => void }> = (app) => {
  const letGo = (name: string): void =>
    void endAttendedLeases(app, name).catch((err: unknown) => app.log.error({ err }, 'A lease did not end'));

  function recheck(): void {
    const owners = new Set(
      app
        .get(arbiter)
        .leases()
        .map(({ owner }) => owner),
    );
    for (const name of [...owners].filter((owner) => hasLostAccess(app, owner))) {
      app.get(jobs).cancelAllOf(name);
      letGo(name);
    }
  }

  app.get(presence).on('left', (name) => isShared(app) && letGo(name));
  app.get(accounts).on('change', recheck);
  const timer = setInterval(recheck, RECHECK_INTERVAL_MS).unref();
  return { close: () => clearInterval(timer) };
};

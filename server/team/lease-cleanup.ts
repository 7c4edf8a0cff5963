import { mayActAs } from '../../shared/protocol/endpoint.ts';
import type { App, Service } from '../app/app.ts';
import { OWNER, SERVER_NAME } from '../app/users.ts';
import { arbiter, type ListedLease } from '../devices/arbiter.ts';
import { jobs } from '../app/jobs.ts';
import { accounts } from './accounts.ts';
import { presence } from './presence.ts';
import { isShared } from './sharing.ts';

/** `zescope users` may remove someone from another process, which sends no event. */
const RECHECK_INTERVAL_MS = 2000;

async function endLeases(app: App, chosen: (lease: ListedLease) => boolean | undefined): Promise<void> {
  for (const { owner, resource, device, end } of app.get(arbiter).leases().filter(chosen)) {
    if (!end) continue;
    app.log.info({ owner, resource, device }, 'Ending the lease of someone who has gone');
    await end();
  }
}

function hasLostAccess(app: App, name: string): boolean {
  if (name === OWNER.name || name === SERVER_NAME) return false;
  const user = app.get(accounts).find(name);
  return !user || !mayActAs(user, 'runner');
}

/** Gives back what people hold when they disconnect from a shared server, or may no longer use the GPU. */
export const leaseCleanup: Service<{ close: () => void }> = (app) => {
  const logFailure = (err: unknown): void => app.log.error({ err }, 'What someone held was not given back');

  /** Recordings, event sets and kernel jobs need no page, so they go on. */
  async function endAttended(name: string): Promise<void> {
    if (isShared(app)) await endLeases(app, ({ owner, attended }) => owner === name && attended);
  }

  async function endForbidden(): Promise<void> {
    app.get(jobs).cancelWhere(({ owner }) => hasLostAccess(app, owner), 'Cancelled: its owner may no longer run jobs.');
    await endLeases(app, ({ owner }) => hasLostAccess(app, owner));
  }

  const recheck = (): void => void endForbidden().catch(logFailure);
  app.get(presence).on('left', (name) => void endAttended(name).catch(logFailure));
  app.get(accounts).on('change', recheck);
  const timer = setInterval(recheck, RECHECK_INTERVAL_MS).unref();
  return { close: () => clearInterval(timer) };
};

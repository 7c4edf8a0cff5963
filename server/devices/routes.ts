import { endLease, listDevices, listLeases } from '../../shared/api/devices.ts';
import { ZescopeError } from '../../shared/base/errors.ts';
import { checkOwner } from '../app/users.ts';
import { route, type Route } from '../app/route.ts';
import { arbiter, leaseInfo } from './arbiter.ts';
import { deviceRegistry } from './registry.ts';

export const deviceRoutes: Route[] = [
  route(listDevices, (_, { app }) => app.get(deviceRegistry).list()),

  route(listLeases, (_, { app }) => ({ leases: app.get(arbiter).leases().map(leaseInfo) })),
  route(endLease, async ({ id }, { app, user }) => {
    const lease = app
      .get(arbiter)
      .leases()
      .find((listed) => listed.id === id);
    if (!lease) throw new ZescopeError('not-found', `There is no lease "${id}". It may have ended already.`);
    const { owner, resource, purpose, position, end } = lease;
    checkOwner(owner, user, 'end this lease');
    if (!end) {
      throw new ZescopeError('conflict', `This ${resource} lease lasts as long as ${purpose}.`, {
        fix: 'End that instead.',
      });
    }
    const what = position === 0 ? `Your ${resource} lease` : 'Your place in the queue';
    await end(owner === user.name ? undefined : `${what} was ended by ${user.name}.`);
    return leaseInfo(lease);
  }),
];

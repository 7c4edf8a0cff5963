import * as api from '../../shared/api/team.ts';
import { ZescopeError } from '../../shared/base/errors.ts';
import { accountLimits } from '../../shared/base/limits.ts';
import { checkOwner } from '../app/users.ts';
import { route, type Route } from '../app/route.ts';
import { removeCache } from '../app/sandbox/cache.ts';
import { accounts } from './accounts.ts';
import { auditEntries } from './audit.ts';
import { isShared, unsandboxed } from './sharing.ts';

export const teamRoutes: Route[] = [
  route(api.getSession, async (_, { app, user }) => ({
    user,
    shared: isShared(app),
    unsandboxed: await unsandboxed(app),
  })),
  route(api.listUsers, (_, { app, user }) => {
    const names = user.role === 'admin' ? app.get(accounts).names() : [user.name];
    return { users: names.map((name) => app.get(accounts).account(name)) };
  }),
  route(api.addUser, ({ name, role }, { app }) => app.get(accounts).add(name, role)),
  route(api.setRole, ({ name, role }, { app }) => app.get(accounts).setRole(name, role)),
  route(api.removeUser, async ({ name }, { app }) => {
    const account = app.get(accounts).remove(name);
    await removeCache(app.config, account.name);
    return account;
  }),
  route(api.inviteUser, ({ name }, { app, user }) =>
    app.get(accounts).issue(name, 'invitation', `from ${user.name}`, accountLimits.invitationDays),
  ),
  route(api.createToken, ({ name, label, lifetimeDays }, { app, user }) => {
    checkOwner(app.get(accounts).find(name)?.name ?? name, user, 'make a token in that name');
    return app.get(accounts).issue(name, 'token', label, lifetimeDays);
  }),
  route(api.revokeCredential, ({ id }, { app, user }) => {
    const credential = app.get(accounts).credential(id);
    if (!credential) throw new ZescopeError('not-found', `There is no credential "${id}".`);
    checkOwner(credential.user, user, 'revoke this');
    app.get(accounts).revoke(id);
    return credential;
  }),
  route(api.readAudit, ({ limit, before }, { app }) => ({ entries: auditEntries(app, limit, before) })),
];

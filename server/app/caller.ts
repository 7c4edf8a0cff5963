import { AsyncLocalStorage } from 'node:async_hooks';
import type { User } from '../../shared/protocol/endpoint.ts';
import { ZescopeError } from '../../shared/base/errors.ts';

/** Whoever started zescope. */
export const OWNER: User = { name: 'owner', role: 'admin' };

/** Stands as the owner of what the server does unasked. */
export const SERVER_NAME = 'zescope';

/** Whose request the running code serves, down through the jobs that it starts. Empty for the server's own work. */
export const caller = new AsyncLocalStorage<User>();

/** What the server does unasked counts as its owner's. */
export const callerName = (): string => (caller.getStore() ?? OWNER).name;

/** `action` completes "Only OWNER or an admin can …". */
export function checkOwner(owner: string, user: User, action = 'change this'): void {
  if (owner === user.name || user.role === 'admin') return;
  throw new ZescopeError('denied', `Only ${owner || 'its owner'} or an admin can ${action}.`);
}

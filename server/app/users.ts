import type { User } from '../../shared/protocol/endpoint.ts';
import { ZescopeError } from '../../shared/base/errors.ts';

/** Whoever started zescope. */
export const OWNER: User = { name: 'owner', role: 'admin' };

/** Stands as the owner of what the server does unasked. */
export const SERVER_NAME = 'zescope';
export const SERVER: User = { name: SERVER_NAME, role: 'admin' };

/** `action` completes "Only OWNER or an admin can …". */
export function checkOwner(owner: string, user: User, action = 'change this'): void {
  if (owner === user.name || user.role === 'admin') return;
  throw new ZescopeError('denied', `Only ${owner || 'its owner'} or an admin can ${action}.`);
}

import { AsyncLocalStorage } from 'node:async_hooks';
import type { User } from '../shared/api/endpoint.ts';

/** Whoever started zescope. */
export const OWNER: User = { name: 'owner', role: 'admin' };

/** Stands as the owner of what the server does unasked. */
export const SERVER_NAME = 'zescope';

/** Whose request the running code serves, down through the jobs that it starts. Empty for the server's own work. */
export const caller = new AsyncLocalStorage<User>();

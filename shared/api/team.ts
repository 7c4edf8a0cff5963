import * as z from 'zod';
import type { Missing } from '../model/reading.ts';
import type { Topic } from '../protocol/topic.ts';
import { endpoint, noInput, roles, type Role, type User } from '../protocol/endpoint.ts';

/**
 * Browsers send a cookie to every port of its host, so ours is encrypted with a key that only the page's own origin can
 * read. The page sends that in this header or, where it cannot set one, in the query under the same name.
 */
export const COOKIE_KEY = 'zescope-cookie-key';

/** Takes `{secret}` and sets the cookie. It is beside the API and not in it, since its caller has no role yet. */
export const SIGN_IN_PATH = 'sign-in';
export const SIGN_OUT_PATH = 'sign-out';
/** Takes `{secret}` and gives the `User` that an invitation is for, without using it up. */
export const INVITATION_PATH = 'sign-in/invitation';

export const userName = z
  .string()
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{N}._@+-]{0,127}$/u,
    'must start with a letter or digit, and have up to 128 letters, digits and . _ @ + -',
  );
const role = z.enum(roles);

export interface SessionInfo {
  user: User;
  /** Whether anyone but the owner, on this machine, can reach it. */
  shared: boolean;
  /** Why kernels are not sandboxed, and whether they run all the same. */
  unsandboxed?: Missing & { allowed: boolean };
}

export interface Credential {
  id: string;
  user: string;
  /** An invitation is used once, and gives a browser a session. A token is for programs. */
  kind: 'invitation' | 'session' | 'token';
  label: string;
  createdAt: string;
  expiresAt: string | null;
}

export interface Account extends User {
  createdAt: string;
  credentials: Credential[];
}

/** The secret is shown this once. Only its hash is kept. */
export type Issued = Credential & { secret: string };

export interface AuditEntry {
  id: number;
  at: string;
  user: string;
  address: string;
  action: string;
  detail: string;
  /** `ok`, or why not. */
  outcome: string;
}

export const presenceTopic: Topic<{ name: string; role: Role; pages: number }[]> = { name: 'presence', initial: [] };

/** Grows when users, their credentials or the audit log change, for a page to read them again. */
export const teamRevisionTopic: Topic<number> = { name: 'team-revision', initial: 0 };

export function invitationLink(serverUrl: string | URL, secret: string): string {
  // In the fragment, which no proxy logs and no chat's link preview uses up.
  return new URL(`#/join/${secret}`, serverUrl).href;
}

export const getSession = endpoint<SessionInfo>()({
  method: 'GET',
  path: '/session',
  role: 'viewer',
  summary: 'Say who the caller is.',
  input: noInput,
});

export const listUsers = endpoint<{ users: Account[] }>()({
  method: 'GET',
  path: '/users',
  role: 'viewer',
  summary: 'List users with their credentials: all of them for an admin, and otherwise the caller.',
  input: noInput,
});

export const addUser = endpoint<Account>()({
  method: 'POST',
  path: '/users',
  role: 'admin',
  summary: 'Add a user.',
  input: z.object({ name: userName, role }),
});

export const setRole = endpoint<Account>()({
  method: 'PATCH',
  path: '/users/:name',
  role: 'admin',
  summary: 'Change a user’s role.',
  input: z.object({ name: userName, role }),
});

export const removeUser = endpoint<Account>()({
  method: 'DELETE',
  path: '/users/:name',
  role: 'admin',
  summary: 'Remove a user, ending their connections and jobs.',
  input: z.object({ name: userName }),
});

export const inviteUser = endpoint<Issued>()({
  method: 'POST',
  path: '/users/:name/invitations',
  role: 'admin',
  summary: 'Make a secret that signs one browser in as that user, within a week.',
  input: z.object({ name: userName }),
});

export const createToken = endpoint<Issued>()({
  method: 'POST',
  path: '/users/:name/tokens',
  role: 'viewer',
  audited: true,
  summary: 'Make an API token for oneself, or as an admin, for anyone.',
  input: z.object({
    name: userName,
    label: z.string().max(200).default(''),
    lifetimeDays: z.number().positive().max(36_500).optional(),
  }),
});

export const revokeCredential = endpoint<Credential>()({
  method: 'DELETE',
  path: '/credentials/:id',
  role: 'viewer',
  audited: true,
  summary: 'Revoke one’s own token, session or invitation, or as an admin, anyone’s. Its connections end.',
  input: z.object({ id: z.string().max(64) }),
});

export const readAudit = endpoint<{ entries: AuditEntry[] }>()({
  method: 'GET',
  path: '/audit',
  role: 'admin',
  summary: 'List who ran or changed what, newest first.',
  input: z.object({
    limit: z.coerce.number().int().min(1).max(10_000).default(200),
    before: z.coerce.number().int().optional(),
  }),
});

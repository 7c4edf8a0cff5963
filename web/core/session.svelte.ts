import { mayActAs, type Role, type User } from '../../shared/protocol/endpoint.ts';
import { INVITATION_PATH, SIGN_IN_PATH, SIGN_OUT_PATH, getSession, type SessionInfo } from '../../shared/api/team.ts';
import { api } from './api.ts';

/** Who is using this page. */
class Session {
  info = $state.raw<SessionInfo>();

  /** A failure is the connection's to report. */
  async refresh(): Promise<void> {
    const info = await api.call(getSession, {}).catch(() => this.info);
    if (JSON.stringify(info) !== JSON.stringify(this.info)) this.info = info;
  }

  /** False until the server has said, so that nobody else's first key press is lost. */
  get isViewer(): boolean {
    return this.info?.user.role === 'viewer';
  }

  /** What to tell a viewer in place of something that takes a runner, and nothing for anyone else. */
  whyNot(action: string): string | undefined {
    return this.isViewer ? `As a viewer you cannot ${action}. Ask an admin for the runner role.` : undefined;
  }

  /** What is someone's own can be changed by them or by an admin. */
  mayChange(owner: string): boolean {
    return this.mayActAs(owner === this.info?.user.name ? 'runner' : 'admin');
  }

  mayActAs(role: Role): boolean {
    return this.info !== undefined && mayActAs(this.info.user, role);
  }
}

export const session = new Session();

async function postAndReload(path: string, body: object, hash: string): Promise<void> {
  await api.post(path, body);
  history.replaceState(null, '', `./${hash}`);
  location.reload();
}

/** `secret` is a token or an invitation. */
export const signIn = (secret: string, thenHash = location.hash): Promise<void> =>
  postAndReload(SIGN_IN_PATH, { secret }, thenHash);
export const signOut = (): Promise<void> => postAndReload(SIGN_OUT_PATH, {}, '');
export const inviteeOf = async (secret: string): Promise<User> =>
  (await api.post(INVITATION_PATH, { secret })).json() as Promise<User>;

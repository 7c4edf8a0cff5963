import type { SessionInfo } from '../../shared/api/team.ts';
import type { App } from '../app/app.ts';
import { sandbox } from '../app/sandbox/sandbox.ts';
import { accounts } from './accounts.ts';

export function isShared(app: App): boolean {
  return app.config.mode === 'serve' && (app.config.exposed === true || app.get(accounts).names().length > 0);
}

/** With no sandbox, a command runs the kernel that its user named. A server takes uploads only if it was told to. */
export async function unsandboxed(app: App): Promise<SessionInfo['unsandboxed']> {
  const { problem } = await app.get(sandbox);
  return problem && { ...problem, allowed: app.config.allowUnsandboxed === true || app.config.mode !== 'serve' };
}

import { ZescopeError, messageOf, messageWithFix } from '../../shared/base/errors.ts';
import { alerts } from '../alerts/alerts.ts';
import type { App } from '../app/app.ts';
import { newToken, ownerToken, prepareDataFolder, rememberUrl } from '../app/data-folder.ts';
import { stateDatabase } from '../app/database.ts';
import { fillReserve } from '../app/disk-reserve.ts';
import { folderLock } from '../app/folder-lock.ts';
import { deviceRegistry } from '../devices/registry.ts';
import { startCounters } from '../counters/start.ts';
import { startRecordings } from '../recordings/start.ts';
import { driverEnvironment } from '../devices/simulator/environment.ts';
import { leaseCleanup } from '../team/lease-cleanup.ts';
import { unsandboxed } from '../team/sharing.ts';
import { startTelemetry } from '../telemetry/start.ts';
import { liveTimeline } from '../live/live.ts';
import { listen, type ServerOptions } from './http/server.ts';

const REFILL_MS = 3_600_000;

export interface RunningServer {
  /** With the owner's token in it, and the fingerprint. */
  url: string;
  /** That of a generated certificate, which clients have to pin. */
  fingerprint?: string;
  close: () => Promise<void>;
}

/** Gives the owner's token. */
function takeDataFolder(app: App, givenToken?: string): string {
  try {
    prepareDataFolder(app.config.dataDir);
    // The first service, so that it is the last to close.
    app.get(folderLock);
    return givenToken || ownerToken(app.config.dataDir);
  } catch (error) {
    if (error instanceof ZescopeError) throw error;
    throw new ZescopeError('environment', `Cannot use the data folder: ${messageOf(error)}`, {
      fix: 'Choose another --data-dir.',
    });
  }
}

async function startFeatures(app: App): Promise<void> {
  await app.get(driverEnvironment);
  app.get(liveTimeline);
  // Now, and not during some user's first request, whose rights and compiler cache the search would get.
  void app.get(deviceRegistry).list();
  await Promise.all([startRecordings(app), startTelemetry(app), startCounters(app)]);
  app.get(alerts);
  app.get(leaseCleanup);
  const problem = await unsandboxed(app);
  const consequence = problem?.allowed ? 'Kernels run with all the rights of this server' : 'Kernels are refused';
  if (problem) app.log.warn(`${consequence}. ${messageWithFix(problem)}`);
}

export async function startServer(app: App, options: ServerOptions & { ownerToken?: string }): Promise<RunningServer> {
  const { dataDir } = app.config;
  const [token, localToken] = [takeDataFolder(app, options.ownerToken), newToken()];
  await startFeatures(app);
  const listener = await listen(app, { ...options, ownerTokens: [token, localToken] });
  rememberUrl(dataDir, listener.url);
  try {
    app.get(folderLock).announce({ url: listener.localUrl, token: localToken, fingerprint: listener.fingerprint });
  } catch (err) {
    app.log.warn({ err }, 'Commands will not find this server through its data folder');
  }
  const refill = (): void => fillReserve(dataDir, app.get(stateDatabase));
  refill();
  const refilling = setInterval(refill, REFILL_MS).unref();
  const fingerprint = options.tls === 'generated' ? listener.fingerprint : undefined;
  return {
    url: `${listener.url}?token=${encodeURIComponent(token)}${fingerprint ? `&fingerprint=${fingerprint.replaceAll(':', '')}` : ''}`,
    fingerprint,
    close() {
      clearInterval(refilling);
      app.get(folderLock).announce();
      return listener.close();
    },
  };
}

import { mkdirSync } from 'node:fs';
import { ZescopeError, messageOf, messageWithFix } from '../../shared/base/errors.ts';
import { alerts } from '../alerts/alerts.ts';
import type { App } from '../app/app.ts';
import { deviceRegistry } from '../devices/registry.ts';
import { startMetrics } from '../counters/start.ts';
import { startRecordings } from '../recordings/start.ts';
import { driverEnvironment } from '../devices/simulator/environment.ts';
import { absences } from '../team/absences.ts';
import { rememberUrl } from '../team/server-url.ts';
import { unsandboxed } from '../team/sharing.ts';
import { startTelemetry } from '../telemetry/start.ts';
import { liveTimeline } from '../live/live.ts';
import { ownerToken } from './http/owner-token.ts';
import { listen, type ServerOptions } from './http/server.ts';

function prepareDataDir(dataDir: string, givenToken?: string): string {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    return givenToken || ownerToken(dataDir);
  } catch (error) {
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
  await Promise.all([startRecordings(app), startTelemetry(app), startMetrics(app)]);
  app.get(alerts);
  app.get(absences);
  const problem = await unsandboxed(app);
  const consequence = problem?.allowed ? 'Kernels run with all the rights of this server' : 'Kernels are refused';
  if (problem) app.log.warn(`${consequence}. ${messageWithFix(problem)}`);
}

/** Gives the URL with the owner's token in it. */
export async function startServer(
  app: App,
  options: ServerOptions,
): Promise<{ url: string; close: () => Promise<void> }> {
  const token = prepareDataDir(app.config.dataDir, options.ownerToken);
  await startFeatures(app);
  const { url, close } = await listen(app, { ...options, ownerToken: token });
  rememberUrl(app.config.dataDir, url);
  return { url: `${url}?token=${encodeURIComponent(token)}`, close };
}

// The software that a report was made with.
import { readFileSync, realpathSync } from 'node:fs';
import os from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import manifest from '../../../package.json' with { type: 'json' };
import type { SelfCheckReport } from '../../../shared/api/self-check.ts';
import { attempt } from '../../../shared/base/errors.ts';
import type { Device } from '../../../shared/model/device.ts';
import type { App } from '../../app/app.ts';
import { intelGpus } from '../doctor/intel-machine.ts';
import { sandbox } from '../../app/sandbox/sandbox.ts';
import { findLibrary } from '../../system/files.js';

const SETTINGS = ['ZE_FLAT_DEVICE_HIERARCHY', 'ZE_AFFINITY_MASK'];

/** Each of these names is a link to a file whose name has the whole version. */
async function libraryVersion(names: string[], env: NodeJS.ProcessEnv): Promise<string | null> {
  // Looking for one runs ldconfig, and viewers are served in between.
  await nextTurn();
  const file = names.map((name) => findLibrary(name, env)).find(Boolean);
  return (file && attempt(() => /\.so\.([\d.]+)[^/]*$/.exec(realpathSync(file))?.[1])) ?? null;
}

function distribution(): string | null {
  const release = attempt(() => readFileSync('/etc/os-release', 'utf8')) ?? '';
  return /^PRETTY_NAME="?(.*?)"?$/m.exec(release)?.[1] ?? null;
}

export async function describeMachine(
  app: App,
  device: Device,
): Promise<Pick<SelfCheckReport, 'versions' | 'machine'>> {
  const { env } = app.config;
  return {
    versions: {
      zescope: manifest.version,
      node: process.versions.node,
      distribution: distribution(),
      kernel: `${os.type()} ${os.release()} ${os.machine()}`,
      loader: await libraryVersion(['libze_loader.so.1'], env),
      driver: device.simulated ? `${device.driver} (simulated)` : device.driver,
      compiler: await libraryVersion(['libigc.so.2', 'libigc.so.1'], env),
      metricsDiscovery: await libraryVersion(['libigdmd.so.1'], env),
      metricsLibrary: await libraryVersion(['libigdml.so.1'], env),
    },
    machine: {
      intelGpus: intelGpus().map(({ deviceId, kernelDriver = null }) => ({ pciId: deviceId, kernelDriver })),
      settings: Object.fromEntries(SETTINGS.flatMap((name) => (env[name] ? [[name, env[name]]] : []))),
      sandboxed: !(await app.get(sandbox)).problem,
    },
  };
}

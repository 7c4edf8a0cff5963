import type { KernelDevice } from '../../shared/kernels/device.ts';
import type { Device } from '../../shared/model/device.ts';
import type { App, Service } from '../app.ts';
import type { Child } from '../process/child.ts';
import type { Runner } from './runner/runner.ts';
import { Workspace } from './workspace.ts';

/** For each call of a runner but a launch, which has the job's own deadline. */
export const RUNNER_DEADLINE_MS = 300_000;
export const DRIVER_DEADLINE_MS = 60_000;

export function startRunner(workspace: Workspace): Promise<Child<Runner>> {
  // A kernel from NVIDIA's cache comes without the assembler's report of its registers.
  return workspace.start<Runner>('kernel-runner', {
    label: 'The kernel runner',
    usesDevice: true,
    env: { CUDA_CACHE_DISABLE: '1' },
  });
}

/** Asks a runner of its own one question. */
export function askRunner<Answer>(app: App, ask: (runner: Child<Runner>) => Promise<Answer>): Promise<Answer> {
  return Workspace.use(app, undefined, async (workspace) => ask(await startRunner(workspace)));
}

/** What a device allows, for work that compiles for it but runs nothing. It is asked once. */
export const hardwareOf: Service<(device: Device) => Promise<KernelDevice>> = (app) => {
  const known = new Map<string, Promise<KernelDevice>>();
  return ({ kind, uuid }) => {
    const asked =
      known.get(uuid) ??
      askRunner(app, async (runner) => {
        const hardware = await runner.call('open', { kind, uuid }, { deadlineMs: DRIVER_DEADLINE_MS });
        await runner.call('close', null, { deadlineMs: DRIVER_DEADLINE_MS });
        return hardware;
      });
    known.set(uuid, asked);
    asked.catch(() => known.delete(uuid));
    return asked;
  };
};

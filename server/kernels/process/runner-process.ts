import type { KernelDevice } from '../../../shared/kernels/device.ts';
import type { Device, DeviceKind } from '../../../shared/model/device.ts';
import type { App, Service } from '../../app/app.ts';
import { SERVER } from '../../app/users.ts';
import type { Child } from '../../system/process/child.ts';
import { startProgram, type JobProgram, type Requester } from './confine.ts';
import type { Runner } from '../runner/runner.ts';
import { Workspace } from './workspace.ts';

/** For each call of a runner but a launch, which has the job's own deadline. */
export const RUNNER_DEADLINE_MS = 300_000;
export const DRIVER_DEADLINE_MS = 60_000;

export interface RunnerNeeds {
  /** The kind of device that it opens, or `any` to list them. */
  kind: DeviceKind | 'any';
  /** Asked for only when needed: a driver without metrics libraries then fails to start at all. */
  counters?: boolean;
  /** Has Intel's CPU runtime fill sub-groups across rows, as a GPU does. */
  linearSubGroups?: boolean;
}

export function startRunner(
  requester: Requester,
  { kind, counters, linearSubGroups }: RunnerNeeds,
): Promise<JobProgram<Runner>> {
  const env = {
    ZET_ENABLE_METRICS: counters ? '1' : '0',
    ...(linearSubGroups && { CL_CONFIG_CPU_SUB_GROUP_CONSTRUCTION: '-1' }),
  };
  return startProgram<Runner>(requester, 'kernel-runner', { label: 'The kernel runner', usesDevice: kind, env });
}

/** Asks a runner of its own one question, which involves nobody's code. */
export function askRunner<Answer>(
  app: App,
  kind: RunnerNeeds['kind'],
  ask: (runner: Child<Runner>) => Promise<Answer>,
): Promise<Answer> {
  const server = { app, user: SERVER };
  return Workspace.use(server, async (workspace) => ask(workspace.adopt(await startRunner(server, { kind }))));
}

/** What each device allows, for work that compiles for it but runs nothing. */
class Hardware {
  readonly #app: App;
  readonly #known = new Map<string, Promise<KernelDevice>>();

  constructor(app: App) {
    this.#app = app;
  }

  /** Opening a GPU can take a second, so it is asked once, and not at all if a job has opened it. */
  of({ kind, uuid }: Device): Promise<KernelDevice> {
    const asked =
      this.#known.get(uuid) ??
      askRunner(this.#app, kind, async (runner) => {
        const described = await runner.call('open', { kind, uuid }, { deadlineMs: DRIVER_DEADLINE_MS });
        await runner.call('close', null, { deadlineMs: DRIVER_DEADLINE_MS });
        return described;
      });
    this.#known.set(uuid, asked);
    asked.catch(() => this.#known.delete(uuid));
    return asked;
  }

  /** From a runner that has loaded nobody's code yet. */
  note({ uuid }: Device, described: KernelDevice): void {
    if (!this.#known.has(uuid)) this.#known.set(uuid, Promise.resolve(described));
  }
}

export const deviceHardware: Service<Hardware> = (app) => new Hardware(app);

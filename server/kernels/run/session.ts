import type { User } from '../../../shared/protocol/endpoint.ts';
import { ZescopeError } from '../../../shared/base/errors.ts';
import type { KernelDevice } from '../../../shared/kernels/device.ts';
import type { Launch, Measuring } from '../../../shared/kernels/launch.ts';
import { runsKernelsOnCpu, type Device } from '../../../shared/model/device.ts';
import { provenanceOf, type Provenance } from '../../../shared/model/reading.ts';
import { plural } from '../../../shared/base/units.ts';
import type { App } from '../../app/app.ts';
import { arbiter } from '../../devices/arbiter.ts';
import { jobs, type JobContext } from '../../app/jobs.ts';
import type { InputOf, OutputOf } from '../../system/process/calls.ts';
import type { Child } from '../../system/process/child.ts';
import { frequencyControl } from '../../telemetry/frequency/control.ts';
import { telemetry } from '../../telemetry/telemetry.ts';
import { nowNs } from '../../system/clock.ts';
import { feed } from '../../live/feed.ts';
import { findKernelDevice, likelyKind } from '../device.ts';
import type { Step } from '../arguments/bind.ts';
import { fieldError } from '../problem.ts';
import { binaryOf } from '../binary.ts';
import { prepareSpirv } from './prepare-spirv.ts';
import { prepareLaunch, type PreparedLaunch } from './prepare.ts';
import { checkAnswer } from '../process/runner-answers.ts';
import { DRIVER_DEADLINE_MS, RUNNER_DEADLINE_MS, deviceHardware } from '../process/runner-process.ts';
import type { Launched, Runner } from '../runner/runner.ts';
import { spareRunner } from '../process/spare-runner.ts';
import { Workspace } from '../process/workspace.ts';

export interface SessionContext extends JobContext {
  user: User;
  /** Completes "held by USER for …". */
  purpose: string;
  /** Whether launches will be counted. */
  counters?: boolean;
  /** Whether all of the work goes on `whileSampling`. */
  isWatched?: boolean;
}

/** A runner on a device that the job has to itself. */
export class DeviceSession {
  hardware!: KernelDevice;
  /** Whether the runner has crashed or been stopped. */
  ended = false;
  /** Whether the runner can compare large buffers on the device. */
  hasOwnKernel = false;
  #runner!: Child<Runner>;
  #hasBuilt = false;
  #linearSubGroups = false;
  readonly #app: App;

  constructor(
    app: App,
    readonly workspace: Workspace,
    readonly device: Device,
    readonly timeoutSeconds: number,
    readonly context: SessionContext,
    /** The clock that the driver granted, if it is held at one. */
    readonly pinnedMHz?: number,
  ) {
    this.#app = app;
  }

  get provenance(): Provenance {
    return provenanceOf(this.device);
  }

  /** The end of what the runner has printed. */
  get output(): string {
    return this.#runner.output;
  }

  get report(): JobContext['report'] {
    return this.context.report;
  }

  /** Starts a runner, at first or after one has ended. Launches that were loaded into that one are gone. */
  async start(): Promise<void> {
    const needs = { kind: this.device.kind, counters: this.context.counters, linearSubGroups: this.#linearSubGroups };
    this.#runner = this.workspace.adopt(await this.#app.get(spareRunner).take(this.context.user, needs));
    this.ended = this.hasOwnKernel = this.#hasBuilt = false;
    this.hardware = await this.call('open', { kind: this.device.kind, uuid: this.device.uuid }, DRIVER_DEADLINE_MS);
    this.#app.get(deviceHardware).note(this.device, this.hardware);
  }

  /** Lets the driver tidy up. The runner is ended whether or not that works. */
  async close(): Promise<void> {
    if (!this.ended) await this.call('close', null, DRIVER_DEADLINE_MS).catch(() => {});
  }

  call<Name extends keyof Runner>(
    method: Name,
    input: InputOf<Runner[Name]>,
    deadlineMs = RUNNER_DEADLINE_MS,
  ): Promise<OutputOf<Runner[Name]>> {
    this.#hasBuilt ||= method === 'build';
    const answer = this.#runner.call(method, input, { deadlineMs, signal: this.context.signal });
    return answer
      .then((output) => checkAnswer(method, output))
      .catch((error: unknown) => {
        // A driver that has failed once may refuse all that follows.
        if (error instanceof ZescopeError && error.kind === 'environment') {
          this.ended = true;
          this.#runner.kill();
        }
        throw error;
      });
  }

  async prepare(launch: Launch): Promise<PreparedLaunch> {
    this.report({ message: `Compiling ${launch.source}` });
    const target = { ...this.hardware, runsOnCpu: runsKernelsOnCpu(this.device) };
    const binary = binaryOf(launch);
    const prepared = binary
      ? prepareSpirv(launch, binary, target)
      : await prepareLaunch(this.workspace, launch, target);
    if (prepared.subGroupsSpanRows && this.hardware.cpuRuntime === 'intel') await this.#useLinearSubGroups();
    return prepared;
  }

  /** Intel's CPU runtime ends a sub-group with its row, unless it starts in a mode that slows every kernel. */
  async #useLinearSubGroups(): Promise<void> {
    if (this.#linearSubGroups) return;
    if (this.#hasBuilt) {
      const message = 'On this CPU runtime, sub-groups that span rows of a work-group cannot be timed beside others.';
      throw fieldError('local', message, 'Run this local size alone, or give it as the launch’s own.');
    }
    this.#linearSubGroups = true;
    this.#runner.kill();
    await this.start();
  }

  /** Samples telemetry while `work` goes on, which `disturbanceSince` needs. */
  async whileSampling<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.device.unavailable.telemetry) return work();
    const stop = await this.#app.get(telemetry).sample();
    return work().finally(stop);
  }

  /** How the device has been throttled or shared, if it has. */
  async disturbanceSince(startNs: bigint, endNs = nowNs()): Promise<string | undefined> {
    if (this.device.unavailable.telemetry) return undefined;
    const { throttled, sharedWith } = await this.#app.get(telemetry).interference(this.device.uuid, startNs, endNs);
    if (throttled.value?.length) return `the device was throttled (${throttled.value.join(', ')})`;
    const others = sharedWith.value?.map(({ command, pid }) => `${command.value ?? 'a process'} (pid ${pid})`) ?? [];
    return others.length > 0 ? `the GPU was shared with ${others.join(', ')}` : undefined;
  }

  /** Puts a launch on the live timeline. */
  announce({ kernel, global, local }: Step, { startNs, durationNs }: Launched, probed: boolean): void {
    this.#app.get(feed).sink.span({
      device: this.device.uuid,
      tile: null,
      kind: 'kernel',
      name: kernel,
      startNs,
      endNs: startNs + BigInt(Math.round(durationNs)),
      provenance: this.provenance,
      details: { global: global.join(), local: local.join(), probed, owner: this.context.user.name },
    });
  }
}

/** Waits for the device's lease, and holds it and a runner while `work` goes on. */
export async function withDevice<Result>(
  app: App,
  measuring: Measuring,
  context: SessionContext,
  work: (session: DeviceSession) => Promise<Result>,
): Promise<Result> {
  const { user, purpose, signal, report } = context;
  const kind = likelyKind(app, measuring.device);
  if (kind) app.get(spareRunner).startAhead(user, { kind, counters: context.counters });
  const device = await findKernelDevice(app, measuring.device);
  const end = (because?: string): Promise<void> => app.get(jobs).cancelBySignal(signal, because);
  const lease = await app.get(arbiter).acquire(
    { device: device.uuid, resource: 'kernels', owner: user.name, purpose, end },
    {
      signal,
      onPosition: (position) => report({ message: `Waiting for ${device.name}, behind ${plural(position, 'job')}` }),
    },
  );
  const inSession = (pinnedMHz?: number): Promise<Result> =>
    Workspace.use({ app, user, signal }, (workspace) => {
      const session = new DeviceSession(app, workspace, device, measuring.timeoutSeconds, context, pinnedMHz);
      // The sensors take their first readings while the driver opens the device.
      const started = session.start();
      const settled = started.catch(() => {});
      const whole = (): Promise<Result> => started.then(() => work(session).finally(() => session.close()));
      return (context.isWatched ? session.whileSampling(whole) : whole()).finally(() => settled);
    });
  try {
    const mhz = measuring.pinMHz;
    if (mhz === undefined) return await inSession();
    return await app.get(frequencyControl).pinned({ device: device.uuid, mhz, owner: user.name, signal }, inSession);
  } finally {
    app.get(spareRunner).prepare(user, { kind: device.kind, counters: context.counters });
    lease.release();
  }
}

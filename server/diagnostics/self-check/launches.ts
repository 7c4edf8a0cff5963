// Runs the self-check's kernels as any run does: under the device's lease, in a runner of their own.
import { ZescopeError, errorBody } from '../../../shared/base/errors.ts';
import { measuring, type Launch } from '../../../shared/kernels/launch.ts';
import { nowNs } from '../../system/clock.ts';
import { requireIntelTool } from '../../system/intel-tools.ts';
import { LoadedLaunch } from '../../kernels/run/loaded-launch.ts';
import type { Step } from '../../kernels/arguments/bind.ts';
import type { PreparedLaunch } from '../../kernels/run/prepare.ts';
import type { Launched } from '../../kernels/runner/runner.ts';
import { withDevice, type DeviceSession } from '../../kernels/run/session.ts';
import { PURPOSE, type Subject } from './experiment.ts';

/** Our launches take milliseconds. */
const TIMEOUT_SECONDS = 20;

export interface Timed extends Launched {
  /** The host's clock on either side of the call. */
  beforeNs: bigint;
  afterNs: bigint;
}

/** A run's failure comes with advice on the user's kernel. These kernels are ours, so there is nothing to fix. */
export async function withoutAdvice<Result>(work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (error) {
    const { kind, message } = errorBody(error);
    throw new ZescopeError(kind, message);
  }
}

export function withPrepared<Result>(
  { app, device, ...context }: Subject,
  { launch, counters }: { launch: Launch; counters?: boolean },
  work: (session: DeviceSession, prepared: PreparedLaunch) => Promise<Result>,
): Promise<Result> {
  requireIntelTool('ocloc', app.config.env);
  const how = measuring.parse({ device: device.uuid, timeoutSeconds: TIMEOUT_SECONDS });
  return withDevice(app, how, { ...context, purpose: PURPOSE, counters }, async (session) =>
    work(session, await session.prepare(launch)),
  );
}

export function withLoaded<Result>(
  subject: Subject,
  request: { launch: Launch; counters?: boolean },
  work: (loaded: LoadedLaunch) => Promise<Result>,
): Promise<Result> {
  return withPrepared(subject, request, async (session, prepared) =>
    work(await withoutAdvice(LoadedLaunch.load(session, prepared))),
  );
}

/** The same launch with another value for its last argument, which in each of our kernels is the number of rounds. */
export function withRounds(step: Step, rounds: number): Step {
  return { ...step, args: step.args.with(-1, { value: new Uint8Array(Uint32Array.of(rounds).buffer) }) };
}

/** `groups` are metric groups to query around it. */
export async function launchOnce(loaded: LoadedLaunch, step: Step, groups?: string[]): Promise<Timed> {
  const { session, buffers, plain } = loaded;
  const beforeNs = nowNs();
  const launched = await session.call('launch', { kernel: plain.id, buffers, step, groups }, TIMEOUT_SECONDS * 1000);
  const afterNs = nowNs();
  session.announce(step, launched, false);
  return { ...launched, beforeNs, afterNs };
}

/** A buffer of `uint`s as the latest launch left it. */
export async function readWords({ session, buffers }: LoadedLaunch, name: string): Promise<Uint32Array> {
  const bytes = await session.call('read', { buffers, name, latest: true });
  return new Uint32Array(Uint8Array.from(bytes).buffer);
}

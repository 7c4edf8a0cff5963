import { randomUUID } from 'node:crypto';
import type { User } from '../../../shared/protocol/endpoint.ts';
import type { RunRequest } from '../../../shared/api/kernels.ts';
import { messageOf } from '../../../shared/base/errors.ts';
import type { KernelFacts } from '../../../shared/kernels/device.ts';
import type { RunResult } from '../../../shared/kernels/result.ts';
import type { LaunchContext } from '../../../shared/threads/context.ts';
import type { ThreadTable } from '../../../shared/threads/table.ts';
import { formatCount } from '../../../shared/base/units.ts';
import type { App } from '../../app/app.ts';
import { nowNs } from '../../system/clock.ts';
import { deviceRegistry } from '../../devices/registry.ts';
import type { JobContext } from '../../app/jobs.ts';
import { taskRunner } from '../../app/task-runner.ts';
import { analysisTask } from './analysis-task.ts';
import { telemetry } from '../../telemetry/telemetry.ts';
import { contextOf } from './context.ts';
import { disturbanceSince } from './disturbance.ts';
import { localBytesOf } from './failures.ts';
import { runKeeper } from '../keepers.ts';
import { countLaunch, planCounters } from './launch-counters.ts';
import { measure } from './measure.ts';
import { outputs } from './outputs.ts';
import type { PreparedLaunch } from './prepare.ts';
import { ProbeCrash } from '../probes/choose.ts';
import { withDevice, type DeviceSession } from './session.ts';

async function analyse(
  session: DeviceSession,
  [table, ...repeats]: ThreadTable[],
  context: LaunchContext,
): Promise<Pick<RunResult, 'threads' | 'findings'>> {
  if (!table) return { threads: null, findings: [] };
  const tasks = session.workspace.app.get(taskRunner);
  return tasks.compute(analysisTask, [table, context, repeats], session.context);
}

async function runOnce(
  session: DeviceSession,
  prepared: PreparedLaunch,
  request: Omit<RunRequest, 'launch'>,
): Promise<RunResult> {
  const [id, startedMs] = [randomUUID(), Date.now()];
  const passes = request.events.length > 0 ? await planCounters(session, request.events) : undefined;
  const loaded = await session.load(prepared);
  const expected = await loaded.checkExpected();
  const measured = await measure(loaded, request);
  const counters = passes && (await countLaunch(loaded, passes));

  session.report({ message: 'Analysing' });
  const buffers = await session.call('summarize', loaded.buffers);
  if (request.keepOutputs) await session.workspace.app.get(outputs).keep(id, loaded, (name) => buffers[name].changed);
  await loaded.release();
  const context = contextOf(loaded, measured);
  const { main, launch, warnings, notes } = prepared;
  const withLocalArguments = (facts: KernelFacts): KernelFacts => ({ ...facts, localBytes: localBytesOf(main, facts) });
  return {
    id,
    startedMs,
    provenance: session.provenance,
    device: session.device,
    hardware: { ...session.hardware, ...prepared.language },
    launch,
    kernel: main.kernel,
    global: main.global,
    local: main.local,
    facts: withLocalArguments(loaded.plain.facts),
    ...measured,
    probe: measured.probe && { ...measured.probe, facts: withLocalArguments(measured.probe.facts) },
    context,
    ...(await analyse(session, measured.tables, context)),
    buffers,
    expected,
    counters,
    warnings,
    notes: [...notes, ...(session.pinnedMHz ? [`The clock was pinned at ${formatCount(session.pinnedMHz)} MHz.`] : [])],
    printed: loaded.printed,
  };
}

/** A probe form that crashes costs a fresh runner, and not the job. */
export async function runPrepared(
  session: DeviceSession,
  prepared: PreparedLaunch,
  request: Omit<RunRequest, 'launch'>,
): Promise<RunResult> {
  try {
    return await runOnce(session, prepared, request);
  } catch (error) {
    if (!(error instanceof ProbeCrash)) throw error;
    await session.start();
    const probed = prepared.probed.filter(({ form }) => form !== error.form);
    return runPrepared(session, { ...prepared, probed, notes: [...prepared.notes, error.message] }, request);
  }
}

/** Telemetry is sampled meanwhile, to see whether the times can be trusted. */
async function runWatched(session: DeviceSession, request: RunRequest): Promise<RunResult> {
  const prepared = await session.prepare(request.launch);
  if (session.device.unavailable.telemetry) return runPrepared(session, prepared, request);
  const stopSampling = await session.workspace.app.get(telemetry).sample();
  try {
    const startNs = nowNs();
    const result = await runPrepared(session, prepared, request);
    const disturbance = await disturbanceSince(session, startNs);
    if (disturbance) result.notes.push(`The times may be off: ${disturbance}.`);
    return { ...result, disturbance };
  } finally {
    await stopSampling();
  }
}

export async function run(app: App, request: RunRequest, user: User, job: JobContext): Promise<RunResult> {
  const { launch, events } = request;
  const device =
    events.length > 0 ? (await app.get(deviceRegistry).find(request.device, 'counters')).uuid : request.device;
  const context = { ...job, user, purpose: `a run of ${launch.kernel ?? launch.source}`, counters: events.length > 0 };
  const result = await withDevice(app, { ...request, device }, context, (session) => runWatched(session, request));
  try {
    result.recording = await app.get(runKeeper).keep?.({ result, launch, user });
  } catch (error) {
    result.notes.push(`The run could not be kept as a recording: ${messageOf(error)}`);
  }
  return result;
}

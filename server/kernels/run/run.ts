import { randomUUID } from 'node:crypto';
import type { User } from '../../../shared/protocol/endpoint.ts';
import type { RunRequest } from '../../../shared/api/kernels.ts';
import type { KernelFacts } from '../../../shared/kernels/device.ts';
import type { RunResult } from '../../../shared/kernels/result.ts';
import { runsKernelsOnCpu } from '../../../shared/model/device.ts';
import type { KernelRun } from '../../../shared/recordings/recording.ts';
import { formatCount } from '../../../shared/base/units.ts';
import type { App } from '../../app/app.ts';
import { taskRunner } from '../../app/task-runner.ts';
import { saveRunTask } from '../../recordings/tasks.ts';
import { library } from '../../recordings/library.ts';
import { nowNs } from '../../system/clock.ts';
import { analysisTask } from './analysis-task.ts';
import { putTogether } from './collectors.ts';
import { contextOf } from './context.ts';
import { localBytesOf } from './failures.ts';
import { LoadedLaunch } from './loaded-launch.ts';
import { countLaunch, planCounters } from './launch-counters.ts';
import { measure, type Measured } from './measure.ts';
import { tryOtherOrders } from './other-orders.ts';
import { outputs } from './outputs.ts';
import type { PreparedLaunch } from './prepare.ts';
import { ProbeCrash } from './choose-probes.ts';
import type { DeviceSession } from './session.ts';

const CPU_RECORDS =
  'A CPU has no hardware threads. Its compiler runs a work-group’s items one after another or loop by loop, so a record lasts as long as one work-item or as the whole work-group. One record for each work-group means the same on every runtime.';

async function analyse(
  app: App,
  loaded: LoadedLaunch,
  measured: Measured,
  runnerIsFree: Promise<unknown>,
): Promise<Pick<RunResult, 'tables' | 'context' | 'threads' | 'findings'>> {
  const context = contextOf(loaded, measured);
  if (measured.tables.length === 0) return { tables: [], context, threads: null, findings: [] };
  // A CPU's core runs one work-group at a time, so none is held back by another.
  const isOnCpu = runsKernelsOnCpu(loaded.session.device);
  const [reordering, tables] = await Promise.all([
    isOnCpu ? undefined : tryOtherOrders(app, loaded, measured, context.grid!, runnerIsFree),
    putTogether(measured),
  ]);
  if (reordering) context.reordering = reordering;
  const [table, ...repeats] = tables;
  const report = await app.get(taskRunner).compute(analysisTask, [table, context, repeats], loaded.session.context);
  return { tables, context, ...report };
}

type Asked = Pick<RunRequest, 'warmup' | 'repeats' | 'probes' | 'events' | 'keepOutputs'>;
/** What is done with a run while its launch is still loaded. */
type Sequel = (run: RunResult, loaded: LoadedLaunch) => Promise<RunResult>;

async function runOnce(
  app: App,
  session: DeviceSession,
  prepared: PreparedLaunch,
  request: Asked,
): Promise<[RunResult, LoadedLaunch]> {
  const [id, startedMs] = [randomUUID(), Date.now()];
  const passes = request.events.length > 0 ? await planCounters(app, session.device, request.events) : undefined;
  const loaded = await LoadedLaunch.load(session, prepared);
  const expected = await loaded.checkExpected();
  const measured = await measure(loaded, request);
  const counters = passes && (await countLaunch(app, loaded, passes));
  loaded.measuredNs = nowNs();

  session.report({ message: 'Analysing' });
  const summarizeBuffers = async (): Promise<RunResult['buffers']> => {
    const summaries = await session.call('summarize', loaded.buffers);
    if (request.keepOutputs) await app.get(outputs).keep(id, loaded, (name) => summaries[name].changed);
    return summaries;
  };
  // The runner sums the buffers while the threads are analysed.
  const summarized = summarizeBuffers();
  const [buffers, analysis] = await Promise.all([summarized, analyse(app, loaded, measured, summarized)]);
  const { main, launch, warnings, notes } = prepared;
  const withLocalArguments = (facts: KernelFacts): KernelFacts => ({ ...facts, localBytes: localBytesOf(main, facts) });
  const result: RunResult = {
    id,
    startedMs,
    endedMs: Date.now(),
    provenance: session.provenance,
    device: session.device,
    hardware: { ...session.hardware, ...prepared.language },
    launch,
    kernel: main.kernel,
    global: main.global,
    local: main.local,
    facts: withLocalArguments(loaded.plain.facts),
    time: measured.time,
    threadsMissing: measured.threadsMissing,
    probe: measured.probe && { ...measured.probe, facts: withLocalArguments(measured.probe.facts) },
    ...analysis,
    buffers,
    expected,
    counters,
    warnings,
    notes: [
      ...notes,
      ...(session.pinnedMHz ? [`The clock was pinned at ${formatCount(session.pinnedMHz)} MHz.`] : []),
      ...(prepared.timing && session.hardware.dialect === 'cpu' && analysis.context.record !== 'work-group'
        ? [CPU_RECORDS]
        : []),
    ],
    printed: loaded.printed,
  };
  return [result, loaded];
}

/** A probe form that crashes costs a fresh runner, and not the job. */
export async function runPrepared(
  app: App,
  session: DeviceSession,
  prepared: PreparedLaunch,
  request: Asked,
  sequel?: Sequel,
): Promise<RunResult> {
  try {
    const [measured, loaded] = await runOnce(app, session, prepared, request);
    if (sequel) return await sequel(measured, loaded);
    if (!session.ended) await loaded.release();
    return measured;
  } catch (error) {
    if (!(error instanceof ProbeCrash)) throw error;
    await session.start();
    const probed = prepared.probed.filter(({ form }) => form !== error.form);
    return runPrepared(
      app,
      session,
      { ...prepared, probed, notes: [...prepared.notes, error.message] },
      request,
      sequel,
    );
  }
}

/** Adds a run to the library, and gives its recording's id. */
export async function keepRun(app: App, run: KernelRun, user: User): Promise<string> {
  const recordings = app.get(library);
  const { id, file } = recordings.reserve();
  await app.get(taskRunner).run(saveRunTask, [file, run, { owner: user.name, prunable: true }]);
  await recordings.pruneRuns(id);
  return recordings.added(id).id;
}

import type { User } from '../../../shared/protocol/endpoint.ts';
import type { SweepRequest } from '../../../shared/api/kernels.ts';
import { ZescopeError, errorBody } from '../../../shared/base/errors.ts';
import type { Launch } from '../../../shared/kernels/launch.ts';
import type { SweepPoint, SweepResult } from '../../../shared/kernels/result.ts';
import { kernelLimits } from '../../../shared/base/limits.ts';
import { median } from '../../../shared/base/numbers.ts';
import type { App } from '../../app/app.ts';
import type { JobContext } from '../../app/jobs.ts';
import { LoadedLaunch } from './loaded-launch.ts';
import { outputCheckOf } from './output-check.ts';
import type { PreparedLaunch } from './prepare.ts';
import { withDevice, type DeviceSession } from './session.ts';
import { interleave, timeAlone, timingOf, warmUp } from './timing.ts';

type Settings = Pick<Launch, 'defines' | 'local'>;

function settingsToTry({ launch, locals, defines }: SweepRequest): Settings[] {
  const count = Object.values(defines).reduce((all, values) => all * values.length, locals.length || 1);
  if (count > kernelLimits.sweepPoints) {
    throw new ZescopeError('limit', `The sweep has ${count} points, and the limit is ${kernelLimits.sweepPoints}.`);
  }
  if (locals.length === 0 && Object.keys(defines).length === 0) {
    throw new ZescopeError('input', 'A sweep needs local sizes or values of a define to try.');
  }
  return Object.entries(defines).reduce<Settings[]>(
    (earlier, [name, values]) =>
      earlier.flatMap((settings) =>
        values.map((value) => ({ ...settings, defines: { ...settings.defines, [name]: value } })),
      ),
    (locals.length > 0 ? locals : [launch.local]).map((local) => ({ local, defines: {} })),
  );
}

/** The launch as given. If it cannot do without what is swept, the first point stands in for it. */
function prepareBaseline(session: DeviceSession, launch: Launch, first: Settings): Promise<PreparedLaunch> {
  return session.prepare(launch).catch((error: unknown) => {
    if (!(error instanceof ZescopeError) || error.kind !== 'input') throw error;
    const defines = { ...first.defines, ...launch.defines };
    return session.prepare({ ...launch, local: launch.local ?? first.local, defines });
  });
}

/** What makes two launches the same to a device. */
const identityOf = ({ plain, setup, main, buffers }: PreparedLaunch): string =>
  JSON.stringify([plain, setup, main, buffers.map(({ count, fill }) => [count, fill.kind === 'data' || fill])]);

/** Each point is timed in turn with the baseline, so that its speed-up holds even if the machine's load changes. */
async function measurePoint(
  baseline: LoadedLaunch,
  prepared: PreparedLaunch,
  request: SweepRequest,
): Promise<Partial<SweepPoint>> {
  const loaded = await LoadedLaunch.load(baseline.session, prepared);
  const outputs = await baseline.compareWith(loaded);
  const { warmup, repeats } = await warmUp(loaded, request);
  const timeOwn = outputs.verdict === 'different' ? () => loaded.time() : loaded.timerBeside(baseline);
  const [own, reference] = await interleave([timeOwn, () => baseline.time()], repeats);
  await loaded.release();
  const time = timingOf(own, warmup);
  return { time, speedup: median(reference) / time.medianNs, facts: loaded.plain.facts, outputs };
}

async function measureBaseline(baseline: LoadedLaunch, request: SweepRequest): Promise<SweepPoint> {
  const { main, launch } = baseline.prepared;
  const defines = Object.fromEntries(
    Object.entries(launch.defines).filter(([name]) => Object.hasOwn(request.defines, name)),
  );
  return {
    defines,
    local: main.local,
    localExpression: launch.local,
    baseline: true,
    time: await timeAlone(baseline, request),
    speedup: 1,
    facts: baseline.plain.facts,
    outputs: outputCheckOf([]),
  };
}

function ranked(points: SweepPoint[]): SweepPoint[] {
  const tier = ({ error, outputs }: SweepPoint): number => (error ? 2 : Number(outputs?.verdict === 'different'));
  return points.toSorted((a, b) => tier(a) - tier(b) || (b.speedup ?? 0) - (a.speedup ?? 0));
}

async function sweepOn(
  session: DeviceSession,
  request: SweepRequest,
  tried: Settings[],
  onPoint: (at: number) => void,
): Promise<SweepResult> {
  const launch = { ...request.launch, regions: [] };
  const original = await prepareBaseline(session, launch, tried[0]);
  let baseline = await LoadedLaunch.load(session, original);
  const points = [await measureBaseline(baseline, request)];
  const { device, provenance } = session;
  const resultAfter = (count: number): SweepResult => ({
    device,
    provenance,
    kernel: original.main.kernel,
    points: ranked(points),
    untried: tried.length - count,
    notes: original.languageNote ? [original.languageNote] : [],
  });
  for (const [at, { local, defines }] of tried.entries()) {
    onPoint(at);
    const point: SweepPoint = { defines, local: null, localExpression: local, baseline: false };
    try {
      // A point that crashes or hangs costs only itself.
      if (session.ended) {
        await session.start();
        baseline = await LoadedLaunch.load(session, original);
      }
      const prepared = await session.prepare({ ...launch, local, defines: { ...launch.defines, ...defines } });
      point.local = prepared.main.local;
      if (identityOf(prepared) === identityOf(original)) points[0].defines = defines;
      else points.push({ ...point, ...(await measurePoint(baseline, prepared, request)) });
    } catch (error) {
      if (session.context.signal.aborted) return resultAfter(at);
      const asked = String(local).split(',').map(Number);
      points.push({
        ...point,
        local: point.local ?? (asked.every(Number.isFinite) ? asked : null),
        error: errorBody(error),
      });
    }
  }
  return resultAfter(tried.length);
}

export function sweep(
  app: App,
  request: SweepRequest,
  user: User,
  { signal, report }: JobContext,
): Promise<SweepResult> {
  const tried = settingsToTry(request);
  let done = -1;
  const context = {
    user,
    signal,
    purpose: `a sweep of ${request.launch.kernel ?? request.launch.source}`,
    report: ({ message }: { message: string }) =>
      report({
        message: done < 0 ? message : `Point ${done + 1} of ${tried.length}: ${message}`,
        fraction: (done + 1) / (tried.length + 1),
      }),
  };
  return withDevice(app, request, context, (session) => sweepOn(session, request, tried, (at) => (done = at)));
}

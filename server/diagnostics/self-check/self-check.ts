import type * as z from 'zod';
import type { User } from '../../../shared/protocol/endpoint.ts';
import {
  SELF_CHECK_VERSION,
  type Outcome,
  type SelfCheckReport,
  type SelfCheckRow,
  type startSelfCheck,
} from '../../../shared/api/self-check.ts';
import { ZescopeError } from '../../../shared/base/errors.ts';
import type { Device } from '../../../shared/model/device.ts';
import { findDevice } from '../../../shared/model/find-device.ts';
import { provenanceOf } from '../../../shared/model/reading.ts';
import type { App } from '../../app/app.ts';
import { deviceRegistry } from '../../devices/registry.ts';
import { whyNoIntelGpu } from '../doctor/level-zero.ts';
import type { JobContext } from '../../app/jobs.ts';
import { NotChecked, outcomeOf, outcomeOfFailure, type Experiment, type Subject } from './experiment.ts';
import { experiments } from './experiments/all.ts';
import { describeMachine } from './machine.ts';
import { redacted, secretsOf } from './redact.ts';

async function findIntelGpu(app: App, name?: string): Promise<Device> {
  const list = await app.get(deviceRegistry).list();
  const isIntel = ({ kind }: Device): boolean => kind === 'level-zero';
  if (!list.devices.some(isIntel)) {
    const { message, fix } = await whyNoIntelGpu(app, list);
    throw new ZescopeError('environment', `The self-check needs an Intel GPU. ${message}`, { fix });
  }
  const device = name === undefined ? list.devices.find(isIntel)! : findDevice(list.devices, name);
  if (isIntel(device)) return device;
  throw new ZescopeError('input', `The self-check is for Intel GPUs, and ${device.name} is not one.`, {
    fix: 'Leave out --device, or pick one from `zescope devices`.',
  });
}

function checkPrerequisites(
  { area, needs, after = [] }: Experiment,
  { unavailable }: Device,
  earlier: SelfCheckRow[],
): void {
  const lacking = needs.map((capability) => unavailable[capability]).find(Boolean);
  // Every Intel GPU has all three, so it is the machine that lacks something.
  if (lacking) throw new NotChecked({ ...lacking, reason: lacking.reason === 'denied' ? 'denied' : 'failed' });
  const unmet = earlier.find(({ id, verdict }) => after.includes(id) && verdict !== 'holds');
  if (unmet?.verdict === 'not-checked') throw new NotChecked(unmet.missing);
  if (!unmet) return;
  const fix = unmet.area === area ? undefined : `To try it anyway, add \`--only ${area}\`.`;
  throw new NotChecked({ reason: 'failed', message: `It depends on ${unmet.id}, which differs.`, fix });
}

/** A call that is stuck in the driver ends only at its deadline, and the report must not wait for that. */
function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error);
    signal.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

async function conduct(experiment: Experiment, subject: Subject, earlier: SelfCheckRow[]): Promise<Outcome[]> {
  try {
    checkPrerequisites(experiment, subject.device, earlier);
    subject.signal.throwIfAborted();
    const seen = await unlessAborted(experiment.observe(subject), subject.signal);
    return experiment.assumptions.map((assumption) => outcomeOf(assumption, seen));
  } catch (error) {
    return experiment.assumptions.map((assumption) => outcomeOfFailure(assumption, error));
  }
}

function verdictOf(rows: SelfCheckRow[]): SelfCheckReport['verdict'] {
  if (rows.some(({ verdict }) => verdict === 'differs')) return 'differs';
  const isOpen = (row: SelfCheckRow): boolean => row.verdict === 'not-checked' && row.missing.reason !== 'unsupported';
  return rows.some(isOpen) ? 'inconclusive' : 'holds';
}

/** Once the GPU is found this always gives a report, whatever fails and even if the job is cancelled. */
export async function selfCheck(
  app: App,
  request: z.output<typeof startSelfCheck.input>,
  user: User,
  { signal, report }: JobContext,
): Promise<SelfCheckReport> {
  report({ message: 'Looking for the GPU' });
  const device = await findIntelGpu(app, request.device);
  const [machine, secrets] = await Promise.all([describeMachine(app, device), secretsOf(app, user)]);
  const { name, simulated, tiles } = device;
  const provenance = provenanceOf(device);
  const chosen = experiments.filter(({ area }) => request.areas.includes(area));
  const rows: SelfCheckRow[] = [];
  for (const [position, experiment] of chosen.entries()) {
    const { area, activity, assumptions } = experiment;
    const show = (message: string): void => report({ message, fraction: position / chosen.length });
    show(activity);
    const subject: Subject = { app, device, user, signal, report: ({ message }) => show(`${activity}: ${message}`) };
    const outcomes = redacted(await conduct(experiment, subject, rows), secrets);
    for (const [at, { id, assumed, consequence }] of assumptions.entries())
      rows.push({ id, area, assumed, ...outcomes[at], consequence, provenance });
  }
  return {
    version: SELF_CHECK_VERSION,
    provenance,
    verdict: verdictOf(rows),
    interrupted: signal.aborted,
    ...redacted({ device: { name, simulated, tiles }, ...machine }, secrets),
    rows,
  };
}

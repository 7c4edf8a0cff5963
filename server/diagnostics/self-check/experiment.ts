// An experiment observes the GPU once. Each of its assumptions is then judged from that observation alone.
import type { User } from '../../../shared/protocol/endpoint.ts';
import type { Outcome, SelfCheckArea } from '../../../shared/api/self-check.ts';
import { errorBody, messageOf } from '../../../shared/base/errors.ts';
import type { Capability, Device } from '../../../shared/model/device.ts';
import { missingFromError, type Missing } from '../../../shared/model/reading.ts';
import type { App } from '../../app/app.ts';
import type { JobContext } from '../../app/jobs.ts';

/** Completes "held by USER for …". */
export const PURPOSE = 'the self-check';

export interface Subject extends JobContext {
  app: App;
  device: Device;
  user: User;
}

export interface Judgement {
  holds: boolean;
  observed: string;
}

export interface Assumption<Seen> {
  id: string;
  assumed: string;
  consequence: string;
  /** It says that the experiment can be done at all, so a failure that the user cannot fix refutes it. */
  premise?: true;
  /** Throws `NotChecked` if the observation cannot tell. */
  judge(seen: Seen): Judgement;
}

export interface Experiment<Seen = unknown> {
  area: SelfCheckArea;
  /** For the progress line, such as "Streaming counters". */
  activity: string;
  needs: Capability[];
  /** It is not tried where one of these assumptions, by id, was tried and did not hold. */
  after?: string[];
  observe(subject: Subject): Promise<Seen>;
  assumptions: Assumption<Seen>[];
}

export class NotChecked extends Error {
  constructor(readonly missing: Missing) {
    super(missing.message);
  }
}

export const unsupported = (message: string, fix?: string): NotChecked =>
  new NotChecked({ reason: 'unsupported', message, fix });

/** What kept an experiment from being done, if that was the machine's set-up or its users and not the GPU. */
function hindranceOf(error: unknown): Missing | undefined {
  if (error instanceof NotChecked) return error.missing;
  const { kind, fix } = errorBody(error);
  if (kind === 'cancelled') return { reason: 'not-sampled', message: 'The check was interrupted.' };
  // The error's own words name the holder.
  if (kind === 'conflict') {
    return {
      reason: 'not-sampled',
      message: 'Someone else on this server holds the counters.',
      fix: 'Try again when they have finished. `zescope leases` lists who it is.',
    };
  }
  return kind === 'denied' || fix ? missingFromError(error) : undefined;
}

export function outcomeOfFailure({ premise }: Assumption<never>, error: unknown): Outcome {
  const hindrance = hindranceOf(error);
  if (!hindrance && premise) return { verdict: 'differs', observed: messageOf(error) };
  return { verdict: 'not-checked', missing: hindrance ?? missingFromError(error) };
}

export function outcomeOf<Seen>(assumption: Assumption<Seen>, seen: Seen): Outcome {
  try {
    const { holds, observed } = assumption.judge(seen);
    return { verdict: holds ? 'holds' : 'differs', observed };
  } catch (error) {
    return outcomeOfFailure(assumption, error);
  }
}

import { once } from 'node:events';
import { accessSync, constants } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { listDevices } from '../../../shared/api/devices.ts';
import { parseInput } from '../../../shared/api/endpoint.ts';
import { HttpApi } from '../../../shared/api/http-api.ts';
import {
  getRecording,
  recordRequest,
  startRecording,
  stopRecording,
  type RecordRequest,
} from '../../../shared/api/recordings.ts';
import { addLaunches, type TracePlan } from '../../../shared/api/tracing.ts';
import { ZescopeError, messageOf } from '../../../shared/errors.ts';
import { findDevice } from '../../../shared/model/find-device.ts';
import { recordingLimits } from '../../../shared/recordings/recording.ts';
import { parseDuration } from '../../../shared/units.ts';
import { OWNER } from '../../caller.ts';
import { nowNs } from '../../clock.ts';
import { summarizeFile } from '../../recordings/any-file.ts';
import { replaceFile } from '../../recordings/file/draft.ts';
import { explained } from '../../recordings/file/failures.ts';
import { closeRecording, recordLive, type ProgramEnd } from '../../recordings/live-recording.ts';
import { driverEnvironment } from '../../simulator/environment.ts';
import type { SendLaunches } from '../../tracing/follower.ts';
import { refuseOverwriting } from '../overwriting.ts';
import type { Outcome, Session } from '../session.ts';
import { printable } from '../text.ts';
import { checkProgram, runProgram } from './program.ts';
import { downloadTo } from './sources.ts';
import { summaryText, warn } from './summary-text.ts';
import { prepareTrace, runTraced, type TraceFlags } from './trace.ts';

const DEFAULT_EVENTS = ['overview'];
const POLL_MS = 250;

export interface RecordFlags extends TraceFlags {
  output: string;
  events?: string[];
  counters: boolean;
  period?: string;
  duration?: string;
  name?: string;
}

/** A recording under way, here or on a server. Each promise gives the message of a failure, if there was one. */
interface UnderWay {
  ended: Promise<string | undefined>;
  /** Leaves the finished recording in the output file. */
  finish: (end?: ProgramEnd) => Promise<string | undefined>;
  send: SendLaunches;
}

type NamedRequest = RecordRequest & { name: string };

async function startHere({ app, options: { output } }: Session<RecordFlags>, request: NamedRequest): Promise<UnderWay> {
  const recording = await recordLive(app, output, { ...request, owner: OWNER.name });
  return {
    ended: recording.ended.then((failure) => failure?.message),
    send: recording.addLaunches,
    async finish(end) {
      const failure = await recording.stop();
      if (end) closeRecording(output, end);
      return failure?.message;
    },
  };
}

async function startOnServer(api: HttpApi, output: string, request: NamedRequest): Promise<UnderWay> {
  const { id } = await api.call(startRecording, request);
  async function follow(): Promise<string | undefined> {
    for (;;) {
      const { state, warnings } = await api.call(getRecording, { id });
      if (state !== 'recording')
        return state === 'complete' ? undefined : (warnings.at(-1) ?? 'The recording was interrupted.');
      await sleep(POLL_MS);
    }
  }
  const ended = follow().catch(messageOf);
  return {
    ended,
    send: async (batch) => (await api.call(addLaunches, { id, ...batch })).recording,
    async finish(end) {
      await api.call(stopRecording, { id, ...end });
      await replaceFile(output, (draft) => downloadTo(draft, api, id));
      return ended;
    },
  };
}

/** With no -e, the usual counters are worth having, but not worth failing for. */
async function start(session: Session<RecordFlags>, request: NamedRequest): Promise<UnderWay> {
  const { api, options } = session;
  const begin = (events: string[]): Promise<UnderWay> =>
    api instanceof HttpApi
      ? startOnServer(api, options.output, { ...request, events })
      : startHere(session, { ...request, events });
  if (request.events) return begin(request.events);
  if (!options.counters) return begin([]);
  try {
    findDevice(
      (await api.call(listDevices, {})).devices,
      request.device === 'all' ? undefined : request.device,
      'counters',
    );
    return await begin(DEFAULT_EVENTS);
  } catch (error) {
    const underWay = await begin([]);
    warn([`${request.trace ? 'No counters are' : 'Only telemetry is'} recorded. ${messageOf(error)}`]);
    return underWay;
  }
}

function requestFrom({ options }: Session<RecordFlags>, program: string[]): NamedRequest {
  const {
    output,
    device,
    period,
    duration,
    name = path.basename(output).slice(0, recordingLimits.nameCharacters),
  } = options;
  const events = options.events?.flatMap((list) => list.split(',').map((event) => event.trim())).filter(Boolean);
  if (events?.length === 0) throw new ZescopeError('input', '-e needs at least one metric, group or preset.');
  const [periodNs, durationNs] = [period, duration].map((text) =>
    text === undefined ? undefined : parseDuration(text),
  );
  const command = program.length > 0 ? program : undefined;
  const request = parseInput(recordRequest, { name, events, device, periodNs, durationNs, command });
  if (options.perKernel) return { ...request, name, trace: 'per-kernel', events: events ?? DEFAULT_EVENTS };
  return { ...request, name, trace: options.trace ? 'sampled' : undefined };
}

async function wrap(
  session: Session<RecordFlags>,
  program: string[],
  { send }: UnderWay,
  plan?: TracePlan,
): Promise<ProgramEnd> {
  async function run(env: NodeJS.ProcessEnv): Promise<ProgramEnd> {
    const startNs = nowNs();
    const exitCode = await runProgram(program, env, { keepOffStdout: session.options.json });
    return { exitCode, ranNs: Number(nowNs() - startNs) };
  }
  const { env } = await session.app.get(driverEnvironment);
  return plan ? runTraced(env, { plan, filters: session.options.kernel ?? [], send }, run) : run(env);
}

export async function record(session: Session<RecordFlags>, program: string[]): Promise<Outcome> {
  const { app, options, signal } = session;
  const request = requestFrom(session, program);
  if (request.command) checkProgram(program[0], app.config.env);
  refuseOverwriting({ '-o': options.output }, program);
  explained('write', options.output, () => accessSync(path.dirname(options.output), constants.W_OK));
  const plan = request.trace && (await prepareTrace(session, program, request.events ?? []));

  const underWay = await start(session, request);
  // Said when it happens, as a wrapped program may run on for hours.
  const told = underWay.ended.then((failure) => failure && process.stderr.write(printable(`zescope: ${failure}\n`)));
  let end: ProgramEnd | undefined;
  let failure: string | undefined;
  try {
    if (request.command && !signal.aborted) {
      end = await wrap(session, program, underWay, plan);
    } else if (!signal.aborted) {
      process.stderr.write(printable(`Recording to ${options.output}. Ctrl-C stops it and keeps what was recorded.\n`));
      await Promise.race([underWay.ended, once(signal, 'abort')]);
    }
  } finally {
    failure = await underWay.finish(end);
  }
  await told;
  warn(end?.warnings ?? []);
  const summary = await summarizeFile(options.output);
  return { json: summary, text: () => summaryText(summary), exitCode: end?.exitCode || (failure ? 3 : 0) };
}

import { once } from 'node:events';
import { InvalidArgumentError } from 'commander';
import { parseInput } from '../../../shared/protocol/endpoint.ts';
import { ALL_DEVICES } from '../../../shared/api/metrics.ts';
import { recordRequest } from '../../../shared/api/recordings.ts';
import { planTrace, type TracePlan } from '../../../shared/api/tracing.ts';
import { ZescopeError, errorBody, messageOf } from '../../../shared/base/errors.ts';
import { hideSecrets } from '../../../shared/recordings/hide-secrets.ts';
import { bootId } from '../../system/boot-id.ts';
import { nowNs } from '../../system/clock.ts';
import { lockOutput } from '../../system/output-lock.ts';
import { summarizeRecording } from '../../recordings/any-file.ts';
import { RecordingFile } from '../../recordings/file/recording-file.ts';
import type { ProgramEnd } from '../../recordings/recorder/live-recording.ts';
import { driverEnvironment } from '../../devices/simulator/environment.ts';
import { checkTracerIsBuilt } from '../../tracing/environment.ts';
import { fileOfRank, followsAnotherRankHere, rankIn } from '../../tracing/rank.ts';
import { PAUSE_SIGNAL, PauseSwitch, runTraced } from '../../tracing/run-traced.ts';
import { outlivingPause } from '../../tracing/static-program.ts';
import { CliCommand } from '../command.ts';
import { exitCodes } from '../exit-codes.ts';
import { checkOutputs } from '../files/outputs.ts';
import { nameOfFile } from '../files/recordings.ts';
import { countersOption, nameOption, outputOption, under } from '../options/common.ts';
import { duration, option, repeated } from '../options/values.ts';
import {
  recordHere,
  recordOnServer,
  type NamedRequest,
  type Recorder,
} from '../../recordings/recorder/file-recorder.ts';
import { ownToken } from '../own-token.ts';
import { chosenDevice, type Outcome, type Session } from '../session.ts';
import { tell, warn } from '../terminal/stderr.ts';
import { describeSummary } from '../text/summary.ts';
import { checkProgram, runProgram } from '../wrapped-program.ts';

const DEFAULT_COUNTERS = ['overview'];

interface RecordOptions {
  output: string;
  event?: string[];
  counters: boolean;
  period?: number;
  duration?: number;
  name?: string;
  trace?: boolean;
  perKernel?: boolean;
  kernel?: string[];
  startPaused?: boolean;
}
type RecordSession = Session<RecordOptions>;

interface Tracing {
  plan: TracePlan;
  pauseSwitch: PauseSwitch;
}

function kernelFilters(text: string, earlier?: string[]): string[] {
  if (/^.+$/.test(text)) return repeated(text, earlier);
  throw new InvalidArgumentError('It must be a part of a kernel’s name, on one line.');
}

function requestFrom({ app, options }: RecordSession, program: string[]): NamedRequest {
  const { output, device, event: events, period: periodNs, duration: durationNs, name = nameOfFile(output) } = options;
  const command = program.length > 0 ? hideSecrets(program, { ...app.config.env, ZESCOPE_TOKEN: ownToken }) : undefined;
  const request = parseInput(recordRequest, { name, events, device, periodNs, durationNs, command });
  if (options.perKernel) return { ...request, name, trace: 'per-kernel', events: events ?? DEFAULT_COUNTERS };
  return { ...request, name, trace: options.trace ? 'sampled' : undefined };
}

async function prepareTrace({ api, options }: RecordSession, { command, events }: NamedRequest): Promise<Tracing> {
  if (!command) {
    throw new ZescopeError('input', 'Tracing needs a program.', { fix: 'End the command with -- and the program.' });
  }
  checkTracerIsBuilt();
  const pauseSwitch = new PauseSwitch(options.startPaused ?? false, (paused) =>
    tell(`zescope: the trace is ${paused ? 'paused' : 'resumed'}.`),
  );
  const request = { bootId: bootId(), device: options.device, events: options.perKernel ? events! : [] };
  return { plan: await api.call(planTrace, request), pauseSwitch };
}

/** With no -e, the usual counters are worth having, but not worth failing for. Nor is a whole job. */
async function start(session: RecordSession, request: NamedRequest): Promise<Recorder> {
  const { api, app, options } = session;
  const begin = (events: string[]): Promise<Recorder> =>
    options.server
      ? recordOnServer(api, options.output, { ...request, events })
      : recordHere(app, options.output, { ...request, events });
  const isRank = rankIn(app.config.env) !== undefined;
  if (request.events && (!isRank || options.perKernel)) return begin(request.events);
  // A GPU's counters serve one process, so the machine's first rank samples them for all.
  const leavesCounters = followsAnotherRankHere(app.config.env) && !options.device && !options.server;
  if (!options.counters || leavesCounters) return begin([]);
  try {
    await chosenDevice(options.device === ALL_DEVICES ? { ...session, options: {} } : session, 'counters');
    return await begin(request.events ?? DEFAULT_COUNTERS);
  } catch (error) {
    if (request.events && errorBody(error).kind === 'input') throw error;
    const recorder = await begin([]);
    warn(`${request.trace ? 'No counters are' : 'Only telemetry is'} recorded. ${messageOf(error)}`);
    return recorder;
  }
}

async function wrap(
  session: RecordSession,
  program: string[],
  { send, keep }: Recorder,
  tracing?: Tracing,
): Promise<ProgramEnd> {
  async function run(env: NodeJS.ProcessEnv): Promise<ProgramEnd> {
    const startNs = nowNs();
    const exitCode = await runProgram(session, tracing ? outlivingPause(program, env) : program, env);
    return { exitCode, ranNs: Number(nowNs() - startNs) };
  }
  const { env } = await session.app.get(driverEnvironment);
  if (!tracing) return run(env);
  return runTraced(env, { ...tracing, filters: session.options.kernel ?? [], send, keep }, run);
}

async function waitForEnd({ options, signal, report }: RecordSession, { ended }: Recorder): Promise<undefined> {
  const interrupted = once(signal, 'abort');
  tell(`Recording to ${options.output}. Ctrl-C stops it and keeps what was recorded.`);
  report({ message: 'Recording', durationNs: options.duration });
  await Promise.race([ended, interrupted]);
}

async function record(session: RecordSession, program: string[]): Promise<Outcome & { text: () => string }> {
  const { options, signal } = session;
  const request = requestFrom(session, program);
  if (request.command) checkProgram(session, program);
  checkOutputs({ '-o': options.output }, program);
  process.once('exit', lockOutput(options.output));
  const tracing = request.trace && (await prepareTrace(session, request));

  const recorder = await start(session, request);
  // Said when it happens, as a wrapped program may run on for hours.
  const told = recorder.ended.then((failure) => failure && tell(`zescope: ${failure}`));
  let end: ProgramEnd | undefined;
  let failure: string | undefined;
  try {
    if (!signal.aborted)
      end = await (request.command ? wrap(session, program, recorder, tracing) : waitForEnd(session, recorder));
  } finally {
    failure = await recorder.finish(end);
  }
  await told;
  warn(...(end?.warnings ?? []));
  const summary = RecordingFile.use(options.output, summarizeRecording);
  const exitCode = end?.exitCode || (failure ? exitCodes.environment : exitCodes.success);
  return { json: summary, text: () => describeSummary(summary), exitCode };
}

/** Each rank writes a file of its own, and only the first describes it. */
async function recordAsRank(session: RecordSession, program: string[]): Promise<Outcome> {
  const rank = rankIn(session.app.config.env);
  if (rank === undefined) return record(session, program);
  const { output } = session.options;
  const own = fileOfRank(output, rank);
  const outcome = await record({ ...session, options: { ...session.options, output: own } }, program);
  const saved = `Rank ${rank} is in ${own}.`;
  const all = `\`zescope summary ${fileOfRank(output, '*')}\` explains the whole job.`;
  return { ...outcome, text: () => (rank > 0 ? saved : `${outcome.text()}\n\n${saved} ${all}`) };
}

export const recordCommand = (): CliCommand =>
  new CliCommand(
    'record',
    'record counters and telemetry, and trace a program',
    'It records for --duration, until Ctrl-C, or while a program runs, and then prints a summary. A file that it replaces is kept as NAME.old.',
  )
    .argument('[program...]', 'after --, a program to run; zescope exits with its code')
    .addOptions(
      outputOption(),
      countersOption('counters, metric groups or presets that fit in one pass (default: overview)'),
      option('--no-counters', 'record telemetry only').conflicts('event'),
      option('--period <duration>', 'the time between samples of the counters (default: 1ms)', duration),
      option('--duration <duration>', 'stop recording after this long', duration),
      nameOption(),
      ...under('Tracing options:', [
        option('--trace', 'also record the program’s kernels, copies, host calls, ITT ranges and memory'),
        option('--start-paused', `trace nothing until ITT, the Live page or ${PAUSE_SIGNAL} resumes it`).implies({
          trace: true,
        }),
        option('--per-kernel', 'trace, with a metric query around each kernel in place of sampling')
          .implies({ trace: true })
          .conflicts(['period', 'counters']),
        option('--kernel <name>', 'trace only kernels with this in their name; may be repeated', kernelFilters).implies(
          {
            trace: true,
          },
        ),
      ]),
    )
    .examples(
      'zescope record --simulate arc -e ComputeBasic --duration 1s -o run.zescope',
      'zescope record --simulate arc --trace -o app.zescope -- ./my-app',
    )
    .runs(recordAsRank);

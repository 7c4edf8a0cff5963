#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { errorBody, type ErrorKind } from '../../shared/errors.ts';
import { toPlainJson } from '../../shared/protocol/json.ts';
import { addAlertCommands } from './commands/alerts.ts';
import { addCaptureCommand } from './commands/capture.ts';
import { addDeviceCommands } from './commands/devices.ts';
import { addDoctorCommand } from './commands/doctor.ts';
import { addKernelCommands } from './commands/kernels.ts';
import { addLeaseCommands } from './commands/leases.ts';
import { addMetricCommands } from './commands/metrics.ts';
import { addMixCommands } from './commands/mix.ts';
import { addRecordingCommands } from './commands/recordings.ts';
import { addServeCommand } from './commands/serve.ts';
import { addTelemetryCommands } from './commands/telemetry.ts';
import { addUserCommands } from './commands/user.ts';
import { addWatchCommand } from './commands/watch.ts';
import { printable } from './text.ts';

const exitCodes: Record<ErrorKind, number> = {
  input: 2,
  limit: 2,
  'not-found': 2,
  conflict: 3,
  unauthenticated: 3,
  denied: 3,
  'rate-limited': 3,
  environment: 3,
  internal: 3,
  cancelled: 130,
};

function wantsJson(): boolean {
  const end = process.argv.indexOf('--');
  return process.argv.slice(0, end < 0 ? undefined : end).includes('--json');
}

function fail(failure: unknown): void {
  const misused = failure instanceof CommanderError;
  if (misused && failure.exitCode === 0) return;
  const error = errorBody(failure, misused ? 'input' : 'internal');
  if (wantsJson()) process.stdout.write(`${toPlainJson({ error }, 2)}\n`);
  // Commander has printed its own message.
  if (!misused) {
    const text = error.kind === 'internal' && failure instanceof Error ? failure.stack : error.message;
    process.stderr.write(printable(`zescope: ${text}\n${error.fix ? `${error.fix}\n` : ''}`));
  }
  process.exitCode = exitCodes[error.kind];
}

// A reader such as `head` may stop early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

const program = new Command('zescope').description(manifest.description).version(manifest.version).exitOverride();
addServeCommand(program);
addDeviceCommands(program);
addDoctorCommand(program);
addTelemetryCommands(program);
addWatchCommand(program);
addAlertCommands(program);
addMetricCommands(program);
addKernelCommands(program);
addMixCommands(program);
addRecordingCommands(program);
addCaptureCommand(program);
addUserCommands(program);
addLeaseCommands(program);

// Not awaited at the top level, where it would deadlock with chunks that import this module lazily.
program.parseAsync().catch(fail);

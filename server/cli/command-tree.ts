import manifest from '../../package.json' with { type: 'json' };
import { CliCommand, helpOfGroup } from './command.ts';
import { alertsCommand } from './commands/alerts.ts';
import { captureCommand } from './commands/capture.ts';
import { compareCommand } from './commands/compare.ts';
import { devicesCommand } from './commands/devices.ts';
import { doctorCommand } from './commands/doctor.ts';
import { examplesCommand } from './commands/examples.ts';
import { exportCommand } from './commands/export.ts';
import { frequencyCommand } from './commands/frequency.ts';
import { isaCommand } from './commands/isa.ts';
import { leasesCommand } from './commands/leases.ts';
import { metricsCommand } from './commands/metrics.ts';
import { mixCommand } from './commands/mix.ts';
import { planCommand } from './commands/plan.ts';
import { recordCommand } from './commands/record.ts';
import { recordingsCommand } from './commands/recordings.ts';
import { runCommand } from './commands/run.ts';
import { selfCheckCommand } from './commands/self-check.ts';
import { serveCommand } from './commands/serve.ts';
import { stallsCommand } from './commands/stalls.ts';
import { summaryCommand } from './commands/summary.ts';
import { sweepCommand } from './commands/sweep.ts';
import { telemetryCommand } from './commands/telemetry.ts';
import { usersCommand } from './commands/users.ts';
import { watchCommand } from './commands/watch.ts';

const groups: Record<string, (() => CliCommand)[]> = {
  'Start here:': [serveCommand, devicesCommand, doctorCommand, selfCheckCommand, examplesCommand],
  'Kernels:': [runCommand, sweepCommand, mixCommand, isaCommand, compareCommand, captureCommand],
  'Counters and telemetry:': [
    metricsCommand,
    planCommand,
    stallsCommand,
    telemetryCommand,
    watchCommand,
    frequencyCommand,
  ],
  'Recorded data:': [recordCommand, summaryCommand, exportCommand, recordingsCommand],
  'A shared server:': [usersCommand, leasesCommand, alertsCommand],
};

export function commandTree(): CliCommand {
  const root = new CliCommand('zescope', manifest.description)
    .usage('<command> [options]')
    .enablePositionalOptions()
    .version(manifest.version, '-V, --version', 'show the version')
    .addHelpOption(helpOfGroup())
    .examples('zescope serve --simulate auto', 'zescope run example:gemm', 'zescope run --help');
  for (const [heading, commands] of Object.entries(groups)) {
    for (const command of commands) root.addCommand(command().helpGroup(heading));
  }
  return root.commandsGroup('Help:').helpCommand('help [command]', 'show a command’s options and examples');
}

import { InvalidArgumentError } from 'commander';
import { selfCheckAreas, startSelfCheck, type SelfCheckArea } from '../../../shared/api/self-check.ts';
import { listed } from '../../../shared/base/words.ts';
import { writeOutput } from '../../system/atomic-write.ts';
import { CliCommand } from '../command.ts';
import { exitCodeOfVerdict } from '../exit-codes.ts';
import { checkOutputs } from '../files/outputs.ts';
import { list, option } from '../options/values.ts';
import { runJob, type Outcome, type Session } from '../session.ts';
import { describeSelfCheck } from '../text/self-check.ts';

const DEFAULT_FILE = 'zescope-self-check.json';
const AREAS = listed([...selfCheckAreas], 'and', Infinity);

interface SelfCheckOptions {
  output?: string;
  only?: SelfCheckArea[];
}

function areas(text: string, earlier: SelfCheckArea[] = []): SelfCheckArea[] {
  const named = list(text, earlier).map((name) => selfCheckAreas.find((area) => area === name));
  if (named.every((area) => area !== undefined)) return named;
  throw new InvalidArgumentError(`It must be among ${AREAS}.`);
}

async function selfCheck(session: Session<SelfCheckOptions>): Promise<Outcome> {
  const { device, only, json, output = json ? undefined : DEFAULT_FILE } = session.options;
  checkOutputs({ '-o': output });
  const report = await runJob(session, startSelfCheck, { device, areas: only });
  if (output) await writeOutput(output, `${JSON.stringify(report, null, 2)}\n`);
  return { json: report, text: () => describeSelfCheck(report, output!), exitCode: exitCodeOfVerdict[report.verdict] };
}

export const selfCheckCommand = (): CliCommand =>
  new CliCommand(
    'self-check',
    'test what zescope assumes of your Intel GPU, and write a report to send us',
    'It changes no setting, and the report has no serial number, UUID, host name, user name or private path. ' +
      'It exits with 1 if an assumption does not hold, and with 4 if one could not be checked.',
  )
    .addOptions(
      option('-o, --output <file>', `where to write the report (default: ${DEFAULT_FILE}, or none with --json)`),
      option('--only <areas>', `some of ${AREAS}`, areas),
    )
    .examples('zescope self-check --simulate arc --only counters -o report.json')
    .runs(selfCheck);

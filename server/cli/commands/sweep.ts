import { sweepKernel } from '../../../shared/api/kernels.ts';
import { ZescopeError } from '../../../shared/base/errors.ts';
import { splitList } from '../../kernels/arguments/expression.ts';
import { CliCommand } from '../command.ts';
import { exitCodes } from '../exit-codes.ts';
import { loadLaunch } from '../../kernels/launch-file.ts';
import { kernelArgument, measuringFrom, timedOptions, type TimedOptions } from '../options/launch.ts';
import { assignment, option, repeated } from '../options/values.ts';
import { runJob, type Outcome, type Session } from '../session.ts';
import { describeSweep } from '../text/sweep.ts';

interface SweepOptions extends TimedOptions {
  tryLocal?: string[];
  tryDefine?: Record<string, string[]>;
}

function valuesByMacro(text: string, earlier: Record<string, string[]> = {}): Record<string, string[]> {
  const [name, values] = assignment(text);
  return { ...earlier, [name]: [...(Object.hasOwn(earlier, name) ? earlier[name] : []), ...splitList(values)] };
}

async function sweep(session: Session<SweepOptions>, file: string): Promise<Outcome> {
  const { options } = session;
  if (!options.tryLocal && !options.tryDefine) {
    throw new ZescopeError('input', 'There is nothing to sweep.', { fix: 'Give --try-local or --try-define.' });
  }
  const result = await runJob(session, sweepKernel, {
    ...measuringFrom(options),
    launch: loadLaunch(file, options),
    locals: options.tryLocal,
    defines: options.tryDefine,
  });
  return {
    json: result,
    text: () => describeSweep(result),
    exitCode: result.untried > 0 ? exitCodes.interrupted : undefined,
  };
}

export const sweepCommand = (): CliCommand =>
  new CliCommand(
    'sweep',
    'rank a kernel’s local sizes and -D values by time',
    'Each combination’s outputs are checked against those of the launch as given.',
  )
    .addArgument(kernelArgument())
    .addOptions(
      option('--try-local <sizes>', 'a local size to try; give it once for each', repeated),
      option('--try-define <name=values>', 'values of a macro to try, with commas between', valuesByMacro),
      ...timedOptions(),
    )
    .examples('zescope sweep example:gemm --try-local 2,2 --try-define ROWS=2,4')
    .runs(sweep);

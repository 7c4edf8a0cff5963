import { existsSync } from 'node:fs';
import { runKernel } from '../../../shared/api/kernels.ts';
import { getStalls } from '../../../shared/api/metrics.ts';
import { DEFAULT_TARGET, compileIsa, listIsaTargets } from '../../../shared/api/mix.ts';
import { ZescopeError } from '../../../shared/base/errors.ts';
import type { IsaResult } from '../../../shared/kernels/isa/listing.ts';
import {
  EXECUTED_EVENTS,
  STALL_ROWS,
  executedCounters,
  placeStalls,
  stallsOfTraced,
} from '../../../shared/kernels/isa/measured.ts';
import { isaRequestOf } from '../../../shared/recordings/traced-code.ts';
import { RecordingFile, isSqliteFile } from '../../recordings/file/recording-file.ts';
import { findCode } from '../../recordings/traced-code.ts';
import { CliCommand } from '../command.ts';
import { locateExample } from '../../kernels/examples.ts';
import { loadLaunch, loadProgram } from '../../kernels/launch-file.ts';
import { kernelArgument, launchOptions, type LaunchOptions } from '../options/launch.ts';
import { option } from '../options/values.ts';
import { runJob, type Outcome, type Session } from '../session.ts';
import { formatTable, prose } from '../terminal/table.ts';
import { describeIsa, describeIsaComparison, type Measured } from '../text/isa.ts';

interface IsaOptions extends LaunchOptions {
  target?: string;
  listTargets?: boolean;
  compare?: string;
  compareTarget?: string;
  summary?: boolean;
  counters?: boolean;
  stalls?: boolean;
}

async function listTargets({ api }: Session): Promise<Outcome> {
  const json = await api.call(listIsaTargets, {});
  const rows = json.targets.map(({ name, product }) => [name, product ?? '']);
  return { json, text: () => formatTable(['Target', prose('Sold as')], rows) };
}

async function countOnDevice(session: Session<IsaOptions>, file: string): Promise<Measured['counters']> {
  const { options } = session;
  const run = await runJob(session, runKernel, {
    verdict: false,
    launch: loadLaunch(file, options),
    device: options.device,
    probes: false,
    keepOutputs: false,
    events: EXECUTED_EVENTS,
  });
  const values = executedCounters(run.counters);
  if (values.length > 0) return { device: run.device.name, provenance: run.provenance, values };
  throw new ZescopeError('environment', `${run.device.name} has no XVE_INST_EXECUTED counters.`);
}

async function stallsOf({ api, options }: Session, { kernels }: IsaResult): Promise<Measured['stalls']> {
  const table = await api.call(getStalls, { device: options.device ?? '0', limit: STALL_ROWS });
  const fitting = kernels.flatMap(({ name, instructions }) => {
    const placed = placeStalls(instructions, table);
    return placed ? { kernel: name, instructions: placed } : [];
  });
  return { ...table, placed: fitting.length === 1 ? fitting[0] : null };
}

/** A kernel of a traced program, with the stalls that were sampled as it ran. */
async function showTraced(session: Session<IsaOptions>, file: string): Promise<Outcome> {
  const { kernel, target, summary, compare, compareTarget, counters } = session.options;
  if ((compare ?? compareTarget ?? counters) !== undefined)
    throw new ZescopeError(
      'input',
      'A recording’s kernel can only be listed. To compare or count it, name its source.',
    );
  const code = RecordingFile.use(file, (recording) => findCode(recording, kernel));
  const isa = await runJob(session, compileIsa, { ...isaRequestOf(code), target });
  const [{ name, instructions }] = isa.kernels;
  const sampled = stallsOfTraced(instructions, code);
  const measured: Measured = {};
  if (sampled) {
    const { samples, ...table } = sampled;
    const placed = samples.length > 0 ? { kernel: name, instructions: samples } : null;
    measured.stalls = { ...table, rows: table.rows.slice(0, STALL_ROWS), placed };
  }
  return { json: { ...isa, ...measured }, text: () => describeIsa(isa, { measured, summaryOnly: summary }) };
}

async function showIsa(session: Session<IsaOptions>, file?: string): Promise<Outcome> {
  const { options } = session;
  if (options.listTargets) return listTargets(session);
  if (file === undefined) throw new ZescopeError('input', 'Name a source or launch file, or give --list-targets.');
  if (existsSync(file) && isSqliteFile(file)) return showTraced(session, file);
  const program = loadProgram(file, options);
  const other = options.compare === undefined ? program : loadProgram(options.compare, options);
  const { target, device } = options;
  const isa = await runJob(session, compileIsa, { ...program, target, device });
  const measured = {
    counters: options.counters ? await countOnDevice(session, file) : undefined,
    stalls: options.stalls ? await stallsOf(session, isa) : undefined,
  };
  if (other === program && options.compareTarget === undefined) {
    const shown = { source: program.files[program.source], measured, summaryOnly: options.summary };
    return { json: { ...isa, ...measured }, text: () => describeIsa(isa, shown) };
  }
  const compared = await runJob(session, compileIsa, { ...other, target: options.compareTarget ?? target, device });
  return { json: { ...isa, ...measured, compared }, text: () => describeIsaComparison(isa, compared) };
}

export const isaCommand = (): CliCommand =>
  new CliCommand(
    'isa',
    'show Intel’s machine code for a kernel, by source line',
    'It needs no GPU, and only --counters needs sizes and arguments.',
  )
    .addArgument(
      kernelArgument(
        '[file]',
        'OpenCL C, SPIR-V, a zebin, a JSON launch file, a traced program’s recording, or example:NAME',
      ),
    )
    .addOptions(
      option('--target <gpu>', `what to compile for (default: --device or your Intel GPU, else ${DEFAULT_TARGET})`),
      option('--list-targets', 'list those that the installed compiler has'),
      option('--summary', 'leave out the listing of instructions'),
      option('--compare <file>', 'compare with another version of the source', locateExample),
      option('--compare-target <gpu>', 'compare with the code for another GPU'),
      option('--counters', 'also launch it on --device, and count what executed'),
      option('--stalls', 'add the stall samples that --server has collected from --device'),
      ...launchOptions(),
    )
    .examples('zescope isa example:stencil --target pvc', 'zescope isa --list-targets')
    .runs(showIsa);

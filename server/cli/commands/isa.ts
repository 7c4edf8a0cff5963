import type { Command } from 'commander';
import { followJob } from '../../../shared/api/jobs.ts';
import { runKernel } from '../../../shared/api/kernels.ts';
import { getStalls } from '../../../shared/api/metrics.ts';
import { DEFAULT_TARGET, compileIsa, listIsaTargets } from '../../../shared/api/mix.ts';
import { ZescopeError } from '../../../shared/errors.ts';
import type { IsaResult } from '../../../shared/isa/listing.ts';
import { EXECUTED_EVENTS, STALL_ROWS, executedCounters, placeStalls } from '../../../shared/isa/measured.ts';
import type { Program } from '../../../shared/kernels/launch.ts';
import { describeIsa, describeIsaComparison, type Measured } from '../isa-text.ts';
import { addLaunchOptions, loadLaunch, loadProgram, type LaunchOptions } from '../launch-options.ts';
import { defineAction, type Outcome, type Session } from '../session.ts';
import { examples, formatTable } from '../text.ts';

interface IsaOptions extends LaunchOptions {
  target?: string;
  listTargets?: boolean;
  compare?: string;
  compareTarget?: string;
  counters?: boolean;
  stalls?: boolean;
}
type IsaSession = Session<IsaOptions>;

async function listTargets({ api }: IsaSession): Promise<Outcome> {
  const list = await api.call(listIsaTargets, {});
  const rows = list.targets.map(({ name, product }) => [name, product ?? '']);
  return { json: list, text: () => formatTable(['Target', 'Sold as'], rows) };
}

async function compile({ api, signal, report }: IsaSession, program: Program, target?: string): Promise<IsaResult> {
  return followJob(api, await api.call(compileIsa, { ...program, target }), { signal, onProgress: report });
}

async function countOnDevice(
  { api, options, signal, report }: IsaSession,
  file: string,
): Promise<Measured['counters']> {
  const launch = loadLaunch(file, options);
  const request = { launch, device: options.device, probes: false, keepOutputs: false, events: EXECUTED_EVENTS };
  const run = await followJob(api, await api.call(runKernel, request), { signal, onProgress: report });
  const values = executedCounters(run.counters);
  if (values.length > 0) return { device: run.device.name, provenance: run.provenance, values };
  throw new ZescopeError('environment', `${run.device.name} has no XVE_INST_EXECUTED counters.`);
}

async function stallsOf({ api, options }: IsaSession, { kernels }: IsaResult): Promise<Measured['stalls']> {
  const table = await api.call(getStalls, { device: options.device ?? '0', limit: STALL_ROWS });
  const fitting = kernels.flatMap(({ name, instructions }) => {
    const placed = placeStalls(instructions, table);
    return placed ? { kernel: name, instructions: placed } : [];
  });
  return { ...table, placed: fitting.length === 1 ? fitting[0] : null };
}

async function showIsa(session: IsaSession, file?: string): Promise<Outcome> {
  const { options } = session;
  if (options.listTargets) return listTargets(session);
  if (file === undefined) throw new ZescopeError('input', 'Name a source or launch file, or give --list-targets.');
  const program = loadProgram(file, options);
  const other = options.compare === undefined ? program : loadProgram(options.compare, options);
  const isa = await compile(session, program, options.target);
  const measured = {
    counters: options.counters ? await countOnDevice(session, file) : undefined,
    stalls: options.stalls ? await stallsOf(session, isa) : undefined,
  };
  if (other === program && options.compareTarget === undefined) {
    return { json: { ...isa, ...measured }, text: () => describeIsa(isa, program.files[program.source], measured) };
  }
  const compared = await compile(session, other, options.compareTarget ?? isa.target);
  return { json: { ...isa, ...measured, compared }, text: () => describeIsaComparison(isa, compared) };
}

export function addIsaCommand(program: Command): void {
  const command = addLaunchOptions(program.command('isa'))
    .description('show Intel’s machine code for a kernel, by source line (needs no GPU)')
    .argument('[file]', 'an OpenCL C source or a JSON launch file')
    .option('--target <gpu>', `what to compile for (default: ${DEFAULT_TARGET})`)
    .option('--list-targets', 'list those that the installed compiler has')
    .option('--compare <file>', 'compare with another version of the source')
    .option('--compare-target <gpu>', 'compare with the code for another GPU')
    .option('--counters', 'also launch it on --device and count what executed; only this needs sizes and arguments')
    .option('--stalls', 'add the stall samples that --server has collected from --device')
    .addHelpText('after', examples('zescope isa gemm.cl --target pvc', 'zescope isa gemm.cl --compare-target tgllp'));
  defineAction<IsaOptions, [string?]>(command, showIsa);
}

// Turns one spooled launch into a launch file, with its source and buffers beside it.
import { readdirSync, renameSync, rmSync, truncateSync } from 'node:fs';
import path from 'node:path';
import { parseInput } from '../../../shared/protocol/endpoint.ts';
import { LAUNCH_VERSION, launch, type LaunchInput, type Program } from '../../../shared/kernels/launch.ts';
import type { Signature } from '../../../shared/kernels/signature.ts';
import { kernelLimits } from '../../../shared/base/limits.ts';
import { sumOf } from '../../../shared/base/numbers.ts';
import { formatBytes } from '../../../shared/base/units.ts';
import { writeOutput } from '../../system/atomic-write.ts';
import { findKernel } from '../arguments/bind.ts';
import { planGeometry } from '../arguments/geometry.ts';
import { badInput } from '../problem.ts';
import { compileProgram } from '../source/compile.ts';
import type { Target } from '../source/target.ts';
import type { Workspace } from '../process/workspace.ts';
import { capturedArguments, type DataFile } from './arguments.ts';
import { SOURCE, capturedProgram } from './program.ts';
import type { SpooledLaunch } from './spool.ts';

const STEM_CHARACTERS = 100;

const TOO_LARGE = `Its buffers and outputs pass a launch’s limit of ${formatBytes(kernelLimits.requestBytes)}.`;
const PROBLEMS: Record<string, string> = {
  binary: 'Its program came from a binary or SPIR-V, so there is no source. If that is a cache, turn it off.',
  svm: 'It uses shared virtual memory (SVM), which cannot be captured.',
  size: TOO_LARGE,
};

export interface LaunchId {
  kernel: string;
  /** Counted from 1, for each kernel. */
  launch: number;
}

export interface SavedLaunch extends LaunchId {
  file: string;
  device: string;
  global: number[];
  /** Null if the program left it to the driver. */
  local: number[] | null;
  /** Of its data files. */
  bytes: number;
  /** How a replay differs from the program's own launch. */
  notes: string[];
}

/** The device's extensions decide the source's #ifs. */
function targetOf({ extensions }: SpooledLaunch): Target {
  return { dialect: extensions.includes('cl_nv_') ? 'nvidia' : 'cpu', extensions: extensions.split(/\s+/) };
}

/** One that no file in the folder starts with, nor any header, so that nothing is overwritten or hidden. */
function freeStem({ kernel, launch: number }: LaunchId, folder: string, { files }: Program): string {
  const wanted = kernel.replace(/\W/g, '_').slice(0, STEM_CHARACTERS) + (number > 1 ? `-${number}` : '');
  const taken = [...readdirSync(folder), ...Object.keys(files)];
  for (let copy = 1; ; copy++) {
    const stem = copy > 1 ? `${wanted}.${copy}` : wanted;
    if (!taken.some((name) => name.startsWith(`${stem}.`))) return stem;
  }
}

/** Throws unless `run` would take it. */
function check(fields: LaunchInput, kernel: Signature, bytes: number): void {
  planGeometry(parseInput(launch, fields), kernel, () => undefined);
  if (bytes > kernelLimits.requestBytes) throw badInput(TOO_LARGE);
}

/** The launch file comes last, so that one that exists is whole. A failure leaves none of its files. */
export async function writeLaunch(file: string, fields: LaunchInput, source: string, data: DataFile[]): Promise<void> {
  const beside = (name: string): string => path.join(path.dirname(file), name);
  const written: string[] = [];
  try {
    for (const { name, from, bytes } of data) {
      truncateSync(from, bytes);
      renameSync(from, beside(name));
      written.push(name);
    }
    await writeOutput(beside(fields.source), source);
    written.push(fields.source);
    await writeOutput(file, `${JSON.stringify(fields, undefined, 2)}\n`);
  } catch (error) {
    for (const name of written) rmSync(beside(name), { force: true });
    throw error;
  }
}

/** Throws the reason if the launch cannot be replayed. */
export async function saveLaunch(
  workspace: Workspace,
  id: LaunchId,
  spooled: SpooledLaunch,
  folder: string,
): Promise<SavedLaunch> {
  const { problem, device, global, local } = spooled;
  if (problem) throw badInput(PROBLEMS[problem] ?? problem);
  const { program, notes } = capturedProgram(spooled);
  const { kernels } = await compileProgram(workspace, { ...program, kernel: id.kernel }, targetOf(spooled));
  const kernel = findKernel(kernels, id.kernel);
  const stem = freeStem(id, folder, program);
  const captured = capturedArguments(spooled, kernel.parameters, stem);
  const { [SOURCE]: source, ...headers } = program.files;
  const fields: LaunchInput = {
    version: LAUNCH_VERSION,
    description: `Launch ${id.launch} of this kernel, captured on ${device}.`,
    source: `${stem}.cl`,
    kernel: id.kernel,
    global,
    local: local ?? undefined,
    args: captured.args,
    expected: captured.expected,
    defines: program.defines,
    include: program.include,
    options: program.options,
    files: headers,
  };
  const bytes = sumOf(captured.files, (file) => file.bytes);
  check(fields, kernel, bytes);
  if (!local && !kernel.requiredLocal) notes.push('The driver chose its local size, and a replay may choose another.');
  const file = path.join(folder, `${stem}.json`);
  await writeLaunch(file, fields, source, captured.files);
  return { ...id, file, device, global, local, bytes, notes: [...notes, ...captured.notes] };
}

// The one place that runs ocloc, Intel's offline compiler.
import { randomUUID } from 'node:crypto';
import { ZescopeError } from '../../../shared/base/errors.ts';
import { findIntelTool, requireIntelTool } from '../../system/intel-tools.ts';
import type { Workspace } from '../process/workspace.ts';

/** ocloc's own error numbers, as exit codes. */
const BUILD_FAILURE = 245;
const INVALID_DEVICE = 223;
const LOG_EXCERPT = 1000;
const CHATTER = /^(Command was|Build (failed|succeeded)|Compilation from IR|Auto-detected).*\n?/gm;

/** In OpenCL C 3.0, the header of ocloc 22.43 declares image functions even for a GPU that has no images. */
const HEADER_NEEDS_IMAGES = /opencl-c\.h:.* requires __opencl_c_images/;
const IMAGES = ['__opencl_c_images', '__opencl_c_read_write_images', '__opencl_c_3d_image_writes'];

const NEWER_MODULE =
  'An ocloc that is older than a module’s compiler can fail so, as 22.43 does on SYCL 2025’s. Use a newer ocloc.';

/** A GPU as ocloc knows it. */
export interface Gpu {
  name: string;
  /** The value of `-device`. */
  device: string;
  ipVersion?: string;
  /** Extensions and features to turn on beyond those that ocloc gives it. */
  added?: string[];
  /** Set if it stands in for a GPU that ocloc does not know. */
  note?: string;
}

export interface OclocResult {
  /** Null if a signal ended it. */
  code: number | null;
  log: string;
}

export const oclocPath = ({ env }: Workspace): string | undefined => findIntelTool('ocloc', env);

/** Asks once, unless it fails or ocloc is replaced. */
export async function oclocAnswer<Answer>(
  workspace: Workspace,
  question: unknown,
  ask: () => Promise<Answer>,
): Promise<Answer> {
  return (await workspace.cached(oclocPath(workspace), question, async () => ({ answer: await ask(), failed: false })))
    .answer;
}

export async function runOcloc(workspace: Workspace, args: string[]): Promise<OclocResult> {
  const { code, stdout, stderr } = await workspace.run([requireIntelTool('ocloc', workspace.env), ...args]);
  return { code, log: `${stdout}\n${stderr}`.trim() };
}

export function oclocFailure({ code, log }: OclocResult, fix?: string): ZescopeError {
  const how = code === null ? 'crashed' : `failed with exit code ${code}`;
  return new ZescopeError('environment', `ocloc ${how}. ${log.replace(CHATTER, '').slice(0, LOG_EXCERPT)}`.trim(), {
    fix,
  });
}

export interface Compilation {
  /** OpenCL C, or the bytes of SPIR-V. */
  text: string | Uint8Array;
  options: string[];
  gpu: Pick<Gpu, 'device' | 'added'>;
  format: 'spirv' | 'zebin';
}

/** Leaves its output in the workspace, as `file`. */
export async function startCompiler(
  workspace: Workspace,
  { text, options, gpu: { device, added = [] }, format }: Compilation,
): Promise<OclocResult & { file: string }> {
  const stem = randomUUID();
  const input = typeof text === 'string' ? [`${stem}.cl`] : [`${stem}.in`, '-spirv_input'];
  await workspace.write(input[0], text);
  // Since 2023, ocloc appends .bin to a binary's name unless it ends in .out.
  const [output, file] = format === 'spirv' ? [stem, `${stem}.spv`] : [`${stem}.out`, `${stem}.out`];
  // The -ze- options are for the step from SPIR-V to machine code.
  const own = options.filter((option) => !(format === 'spirv' ? /^-(cl-nv|ze)-/ : /^-cl-nv-/).test(option));
  const result = await runOcloc(workspace, [
    ...['compile', '-file', ...input, '-device', device, '-output', output, '-output_no_suffix'],
    ...(format === 'spirv' ? ['-spv_only'] : ['--format', 'zebin']),
    ...(own.length > 0 ? ['-options', own.join(' ')] : []),
    ...(added.length > 0 ? ['-internal_options', `-cl-ext=${added.map((name) => `+${name}`).join()}`] : []),
  ]);
  return { ...result, file };
}

/** There is no `binary` if the source is at fault, and the log then says why. */
export async function compileWithOcloc(
  workspace: Workspace,
  request: Compilation,
): Promise<{ binary?: Buffer; log: string }> {
  let result = await startCompiler(workspace, request);
  if (result.code === BUILD_FAILURE && HEADER_NEEDS_IMAGES.test(result.log)) {
    // The text is already preprocessed, so it takes no other branch for this.
    const added = [...(request.gpu.added ?? []), ...IMAGES, 'cl_khr_3d_image_writes'];
    result = await startCompiler(workspace, { ...request, gpu: { ...request.gpu, added } });
  }
  const log = result.log.replace(CHATTER, '').trim();
  if (result.code === BUILD_FAILURE) return { log };
  if (result.code !== 0) throw oclocFailure(result, typeof request.text === 'string' ? undefined : NEWER_MODULE);
  const binary = await workspace.read(result.file).catch((error: unknown) => {
    if (error instanceof ZescopeError) throw error;
    throw new ZescopeError('environment', `ocloc reported success, but wrote no output. ${log.slice(0, LOG_EXCERPT)}`);
  });
  return { binary, log };
}

/** What ocloc calls the GPU with this PCI device id, such as `0xe20b`, if it knows it. */
export async function nameOfDevice(workspace: Workspace, device: string): Promise<string | undefined> {
  const text = 'kernel void k(void) {}';
  const result = await startCompiler(workspace, { text, options: [], gpu: { device }, format: 'spirv' });
  if (result.code === INVALID_DEVICE) return undefined;
  if (result.code !== 0) throw oclocFailure(result);
  return /^Auto-detected .*: ([\w-]+)/m.exec(result.log)?.[1] ?? device;
}

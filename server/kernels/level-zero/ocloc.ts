import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { ZescopeError } from '../../../shared/errors.ts';
import { requireIntelTool } from '../../intel-tools.ts';
import { BuildFailure } from '../runner/backend.ts';

/** ocloc's own error numbers, as exit codes. */
const BUILD_FAILURE = 245;
const INVALID_DEVICE = 223;

function runOcloc(args: string[], cwd: string): Promise<{ code: number | null; output: string }> {
  const program = requireIntelTool('ocloc', process.env);
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, { cwd, maxBuffer: 2 ** 26 }, (error, stdout, stderr) => {
      if (typeof error?.code !== 'string') return resolve({ code: child.exitCode, output: stdout + stderr });
      reject(new ZescopeError('environment', `ocloc could not run: ${error.message}`));
    });
  });
}

/** Compiles OpenCL C in a folder inside the current one. */
export async function compileToSpirv(text: string, options: string[], deviceId: number): Promise<Uint8Array> {
  const folder = await mkdtemp(path.resolve('spirv-'));
  try {
    await writeFile(path.join(folder, 'kernel.cl'), text);
    // The -ze- options are for the driver, which compiles the SPIR-V.
    const own = options.filter((option) => !option.startsWith('-ze-')).join(' ');
    const args = ['compile', '-file', 'kernel.cl', '-spv_only', '-output', 'kernel', '-output_no_suffix'];
    if (own) args.push('-options', own);
    let result = await runOcloc([...args, '-device', `0x${deviceId.toString(16).padStart(4, '0')}`], folder);
    // An ocloc older than the GPU can still write SPIR-V for no device in particular.
    if (result.code === INVALID_DEVICE) result = await runOcloc(args, folder);
    const log = result.output.replace(/^(Command was|Build failed|Compilation from IR).*\n?/gm, '').trim();
    if (result.code === BUILD_FAILURE) throw new BuildFailure(log);
    if (result.code !== 0) throw new ZescopeError('environment', `ocloc failed (${result.code ?? 'killed'}): ${log}`);
    return await readFile(path.join(folder, 'kernel.spv'));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

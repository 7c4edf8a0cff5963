import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { nativePath, packageRoot } from '../../system/paths.ts';

/** Intel's own driver, with no GPU under it. It writes a file into the working directory. */
export const REAL_DRIVER = { NEOReadDebugKeys: '1', SetCommandStreamReceiver: '1', ProductFamilyOverride: 'tgllp' };

/** Compiles the test program's kernels into a folder, and gives the way to make its command lines. */
export function tracedProgram(folder: string) {
  const source = path.join(packageRoot, 'native/tracer/testing/kernels.cl');
  execFileSync('ocloc', ['compile', '-file', source, '-spv_only', '-output', 'kernels', '-output_no_suffix'], {
    cwd: folder,
  });
  const spirv = path.join(folder, 'kernels.spv');
  return {
    /** It opens the loader with dlopen. */
    opening: (...styles: string[]) => [nativePath('traced-program'), spirv, ...styles],
    linked: (...styles: string[]) => [nativePath('traced-program-linked'), spirv, ...styles],
  };
}

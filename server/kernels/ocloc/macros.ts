// What Intel's compiler predefines for a GPU. It has no option that prints its macros, so a small source reports them.
import { oclocAnswer, oclocFailure, runOcloc, startCompiler, type Gpu } from './ocloc.ts';
import type { Workspace } from '../process/workspace.ts';
import { RECORDED_NAMES } from './recorded.ts';

const QUERIES = ['CL_DEVICE_EXTENSIONS', 'CL_DEVICE_OPENCL_C_FEATURES'];
/** The options that change what is predefined. */
const DEFINING_OPTION = /^-cl-(std=|fast-relaxed-math|finite-math-only|opt-disable)/;
/** Always defined, so its report shows that the preprocessor reached the end. */
const LAST = '__OPENCL_C_VERSION__';
const REPORT = /warning: zescope (\w+) is(.*?)(?: \[-W#pragma-messages\])?$/gm;

/** The extensions and features that ocloc lists for a GPU. One from before 2023 lists none. */
export function listedNames(workspace: Workspace, device: string): Promise<string[]> {
  return oclocAnswer(workspace, ['query', device], async () => {
    const results = await Promise.all(QUERIES.map((query) => runOcloc(workspace, ['query', query, '-device', device])));
    return results.flatMap(({ code, log }) => (code === 0 ? (log.match(/\b(cl_|__opencl_c_)\w+/g) ?? []) : []));
  });
}

function reporter(names: string[]): string {
  const head = `#define ZESCOPE_QUOTE(...) #__VA_ARGS__
#define ZESCOPE_VALUE(...) ZESCOPE_QUOTE(__VA_ARGS__)\n`;
  const reports = names.map(
    (name) => `#ifdef ${name}\n#pragma message("zescope ${name} is " ZESCOPE_VALUE(${name}))\n#endif\n`,
  );
  return `${head}${reports.join('')}kernel void k(void) {}\n`;
}

/**
 * The expansion of each of `names`, and of each extension and feature, or null if it is not defined. ocloc's list alone
 * would not do: what is defined depends on -cl-std, and goes beyond the list.
 */
export async function askMacros(
  workspace: Workspace,
  gpu: Gpu,
  allOptions: string[],
  names: string[],
): Promise<Record<string, string | null>> {
  const options = allOptions.filter((option) => DEFINING_OPTION.test(option));
  const all = new Set([...RECORDED_NAMES, ...(await listedNames(workspace, gpu.device)), ...names]);
  all.delete(LAST);
  const asked = [...[...all].sort(), LAST];
  return oclocAnswer(workspace, ['macros', gpu, options, asked], async () => {
    const result = await startCompiler(workspace, { text: reporter(asked), options, gpu, format: 'spirv' });
    const values = new Map([...result.log.matchAll(REPORT)].map(([, name, value]) => [name, value.trim()]));
    if (!values.has(LAST)) throw oclocFailure(result);
    return Object.fromEntries(asked.map((name) => [name, values.get(name) ?? null]));
  });
}

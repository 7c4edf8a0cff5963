import { execFileSync } from 'node:child_process';
import type { Cost } from './growth.ts';

const STEP_VARIABLE = 'ZESCOPE_BENCH_STEP';

type Steps = Record<string, (...inputs: never[]) => unknown>;
type Runner<Given extends Steps> = <Name extends keyof Given>(
  name: Name,
  ...inputs: Parameters<Given[Name]>
) => Cost & { output: Awaited<ReturnType<Given[Name]>> };

/**
 * Gives the way to run each step in a process of its own, for its CPU time and peak memory. That process is this
 * program again, and ends in this call. Inputs and outputs must fit in JSON.
 */
export async function isolated<Given extends Steps>(steps: Given): Promise<Runner<Given>> {
  const asked = process.env[STEP_VARIABLE];
  if (asked) {
    const [name, ...inputs] = JSON.parse(asked) as [string, ...never[]];
    const before = process.cpuUsage();
    const output = await steps[name](...inputs);
    const { user, system } = process.cpuUsage(before);
    console.log(
      JSON.stringify({ ms: (user + system) / 1000, peakBytes: process.resourceUsage().maxRSS * 1024, output }),
    );
    process.exit();
  }
  return (...step) => {
    const env = { ...process.env, [STEP_VARIABLE]: JSON.stringify(step) };
    return JSON.parse(execFileSync(process.execPath, [process.argv[1]], { env, encoding: 'utf8' })) as never;
  };
}

import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { promisify } from 'node:util';
import type { DeviceList } from '../../../shared/api/devices.ts';
import type { Verdict } from '../../../shared/api/doctor.ts';
import type { Missing } from '../../../shared/model/reading.ts';
import type { App } from '../../app/app.ts';
import { isLoadFailure, linkerAdvice } from '../../drivers/level-zero/start-failure.ts';
import { driverEnvironment } from '../../devices/simulator/environment.ts';
import { installAdvice } from '../../system/advice.js';
import { findLibrary } from '../../system/files.js';
import { intelGpus, type IntelGpu } from './intel-machine.ts';

export interface LevelZeroFacts {
  gpus: IntelGpu[];
  hasLoader: boolean;
  hasDriver: boolean;
  /** The dynamic linker's reason for refusing the driver. */
  driverFault?: string;
  /** WSL lends Windows's GPUs through one node, and shows none of them on the PCI bus. */
  hasWslGpu?: boolean;
  simulated?: boolean;
  /** What the attempt to list devices gave. */
  problem?: Missing;
}

const DRIVER = 'libze_intel_gpu.so.1';
const FOUND_NOTHING = /UNINITIALIZED|no (Intel )?GPU/i;

const failed = (message: string, fix: string): Verdict => ({ state: 'failed', message, fix });

function accessProblem({ address, kernelDriver, renderNode }: IntelGpu): Verdict | undefined {
  if (kernelDriver !== 'i915' && kernelDriver !== 'xe') {
    return kernelDriver
      ? failed(
          `The GPU at ${address} is bound to ${kernelDriver}, not to i915 or xe.`,
          `Unbind it from ${kernelDriver}.`,
        )
      : failed(
          `No kernel driver runs the GPU at ${address}.`,
          'Run `sudo dmesg | grep -E "i915|xe"`: it may need a newer kernel, or firmware.',
        );
  }
  if (!renderNode?.exists) {
    return failed(
      `The GPU at ${address} has no render node in /dev/dri here.`,
      'In a container, pass it in with `--device /dev/dri`.',
    );
  }
  if (renderNode.usable) return undefined;
  const group = renderNode.group ?? 'render';
  return failed(`You may not open ${renderNode.file}.`, `Run \`sudo usermod -aG ${group} $USER\`, and log in again.`);
}

function withoutGpu({ hasLoader, hasDriver, hasWslGpu, simulated, problem }: LevelZeroFacts): Verdict {
  // A part that was not built has a row of its own.
  const isUnexplained =
    hasLoader && problem && !FOUND_NOTHING.test(problem.message) && !/not built/.test(problem.message);
  if (problem && (simulated || isUnexplained)) return { state: 'failed', message: problem.message, fix: problem.fix };
  if (hasWslGpu) {
    return {
      state: 'absent',
      message: 'Level Zero finds no Intel GPU among those that Windows lends to WSL.',
      fix:
        hasLoader && hasDriver
          ? 'If you have one, update Intel’s driver in Windows, and its compute runtime here.'
          : `If you have one, it needs the loader and Intel’s driver here. ${installAdvice('levelZeroLoader', 'intelDriver')}`,
    };
  }
  const loader = hasLoader ? '' : ` That needs the Level Zero loader. ${installAdvice('levelZeroLoader')}`;
  return {
    state: 'absent',
    message: `This machine has no Intel GPU${hasDriver ? ', though Intel’s driver is installed' : ''}.`,
    fix: `To try zescope without one, add \`--simulate auto\`.${loader}`,
  };
}

/** Why Level Zero lists no device. The driver gives one answer for most causes, so they are told apart here. */
export function explainNoLevelZero(facts: LevelZeroFacts): Verdict {
  const { gpus, hasLoader, hasDriver, driverFault, simulated, problem } = facts;
  if (driverFault) return failed(`Intel’s driver cannot be loaded (${driverFault}).`, linkerAdvice(driverFault));
  if (gpus.length === 0 || simulated) return withoutGpu(facts);
  const problems = gpus.map(accessProblem);
  if (problems.every(Boolean)) return problems[0]!;
  if (!hasLoader) return failed('The loader, libze_loader.so.1, is not installed.', installAdvice('levelZeroLoader'));
  if (!hasDriver) return failed(`Intel’s driver, ${DRIVER}, is not installed.`, installAdvice('intelDriver'));
  if (problem && !FOUND_NOTHING.test(problem.message))
    return { state: 'failed', message: problem.message, fix: problem.fix };
  return failed(
    `Intel’s driver does not take the GPU (PCI id ${gpus[0].deviceId}). ${problem?.message ?? ''}`.trim(),
    'Install a compute runtime that is newer than the GPU, and check that ZE_AFFINITY_MASK does not hide it.',
  );
}

/** It outranks any device that was found: Sysman may list a card that nothing else can then use. */
export function loadFailure({ problems }: DeviceList): Verdict | undefined {
  const problem = problems.find(
    ({ source, message }) => /^(Level Zero|Sysman)$/.test(source) && isLoadFailure(message),
  );
  return problem && { state: 'failed', message: problem.message, fix: problem.fix };
}

/** The loader passes over a driver that does not load, in silence. Node is asked, as its own libraries may be why. */
async function linkerFault(file: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const script =
    'try { process.dlopen({ exports: {} }, process.argv[1]) } catch (error) { console.log(error.message) }';
  const loading = promisify(execFile)(process.execPath, ['--eval', script, file], { env, timeout: 30_000 });
  const said = (await loading.catch(() => undefined))?.stdout.trim();
  // That is Node's answer for a library that has loaded and is no addon.
  return said?.includes('did not self-register') ? undefined : said;
}

export async function whyNoIntelGpu(app: App, { problems }: DeviceList): Promise<Verdict> {
  const { env, model } = await app.get(driverEnvironment);
  const driver = findLibrary(DRIVER, env);
  return explainNoLevelZero({
    gpus: intelGpus(),
    hasLoader: findLibrary('libze_loader.so.1', env) !== undefined,
    hasDriver: driver !== undefined,
    driverFault: driver && !model ? await linkerFault(driver, env) : undefined,
    hasWslGpu: existsSync('/dev/dxg'),
    simulated: model !== null,
    problem: problems.find(({ source }) => source === 'Level Zero'),
  });
}

import type { DeviceList } from '../../shared/api/devices.ts';
import type { Verdict } from '../../shared/api/doctor.ts';
import type { Missing } from '../../shared/model/reading.ts';
import type { App } from '../app.ts';
import { hasLibrary } from '../programs.ts';
import { intelGpus, type IntelGpu } from './intel-machine.ts';

export interface LevelZeroFacts {
  gpus: IntelGpu[];
  hasLoader: boolean;
  hasDriver: boolean;
  /** What the attempt to list devices gave. */
  problem?: Missing;
}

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

/** Why Level Zero lists no device. The driver gives one answer for most causes, so they are told apart here. */
export function explainNoLevelZero({ gpus, hasLoader, hasDriver, problem }: LevelZeroFacts): Verdict {
  if (problem?.reason === 'denied' && gpus.length === 0)
    return { state: 'failed', message: problem.message, fix: problem.fix };
  const loaderFix = 'Install the Level Zero loader (on Debian: libze1).';
  if (gpus.length === 0) {
    const installed = hasDriver ? ', though Intel’s driver is installed' : '';
    const fix = `To try zescope without one, add \`--simulate arc\`.${hasLoader ? '' : ` That needs the loader too. ${loaderFix}`}`;
    return { state: 'absent', message: `This machine has no Intel GPU${installed}.`, fix };
  }
  const problems = gpus.map(accessProblem);
  if (problems.every(Boolean)) return problems[0]!;
  if (!hasLoader) return failed('The loader, libze_loader.so.1, is not installed.', loaderFix);
  if (!hasDriver) {
    return failed(
      'Intel’s driver, libze_intel_gpu.so.1, is not installed.',
      'Install Intel’s compute runtime (often libze-intel-gpu1).',
    );
  }
  if (problem && !/UNINITIALIZED|no (Intel )?GPU/i.test(problem.message))
    return { state: 'failed', message: problem.message, fix: problem.fix };
  return failed(
    `Intel’s driver does not take the GPU (PCI id ${gpus[0].deviceId}). ${problem?.message ?? ''}`.trim(),
    'Install a compute runtime that is newer than the GPU, and check that ZE_AFFINITY_MASK does not hide it.',
  );
}

export async function whyNoIntelGpu({ config: { env } }: App, { problems }: DeviceList): Promise<Verdict> {
  const [hasLoader, hasDriver] = await Promise.all(
    ['libze_loader.so.1', 'libze_intel_gpu.so.1'].map((name) => hasLibrary(name, env)),
  );
  const problem = problems.find(({ source }) => source === 'Level Zero');
  return explainNoLevelZero({ gpus: intelGpus(), hasLoader, hasDriver, problem });
}

import type { KernelDevice } from '../../../shared/kernels/device.ts';
import type { Launch } from '../../../shared/kernels/launch.ts';
import { bindLaunch, findKernel, type Step } from '../arguments/bind.ts';
import { spansRows } from '../arguments/geometry.ts';
import type { ProgramBinary } from '../binary.ts';
import { badInput, fieldError } from '../problem.ts';
import { readOptions } from '../source/options.ts';
import type { Target } from '../source/target.ts';
import { spirvForCpu } from '../spirv/for-cpu.ts';
import { usesSubGroups } from '../spirv/module.ts';
import { spirvKernels } from '../spirv/signatures.ts';
import type { PreparedLaunch } from './prepare.ts';

/** The module's code stays as it is, so there are times and counters, and no probes. */
export function prepareSpirv(
  launch: Launch,
  { format, bytes }: ProgramBinary,
  target: KernelDevice & Target,
): PreparedLaunch {
  if (format === 'zebin') {
    throw badInput(
      `${launch.source} is machine code, which only \`zescope isa\` takes.`,
      'Run its source or its SPIR-V.',
    );
  }
  if (launch.regions.length > 0) throw fieldError('regions', 'Regions need OpenCL C, and this is SPIR-V.');
  const kernels = spirvKernels(bytes, launch.source, launch.local === undefined);
  const bound = bindLaunch(launch, kernels, { device: target });
  const spans = ({ kernel, local }: Step): boolean => spansRows(local, findKernel(kernels, kernel).requiredWidth);
  return {
    ...bound,
    launch: { ...launch, data: {}, binary: undefined },
    options: readOptions(launch).device,
    language: { extensions: target.extensions, features: target.features },
    spirv: target.runsOnCpu ? spirvForCpu(bytes, launch.source) : bytes,
    plain: '',
    probed: [],
    regions: [],
    keepsOrder: true,
    subGroupsSpanRows: usesSubGroups(bytes, launch.source) && [bound.main, ...bound.setup].some(spans),
    warnings: [],
    notes: [],
  };
}

// What can be said of a source without running it.
import type { Inspection } from '../../shared/kernels/diagnostics.ts';
import type { Launch, Measuring, Program } from '../../shared/kernels/launch.ts';
import type { Signature } from '../../shared/kernels/signature.ts';
import { runsKernelsOnCpu } from '../../shared/model/device.ts';
import { binaryOf, type ProgramBinary } from './binary.ts';
import { findKernelDevice } from './device.ts';
import { findKernel } from './arguments/bind.ts';
import { emulationFor } from './source/emulation/emulation.ts';
import { probedSources } from './run/prepare.ts';
import { instrument } from './probes/instrument.ts';
import { badInput } from './problem.ts';
import type { Requester } from './process/confine.ts';
import { deviceHardware } from './process/runner-process.ts';
import { compileProgram, inspectProgram } from './source/compile.ts';
import type { Target } from './source/target.ts';
import { openZebin } from './isa/compile-isa.ts';
import { spirvKernels } from './spirv/signatures.ts';
import { Workspace } from './process/workspace.ts';

async function targetOf({ app }: Requester, device: Measuring['device']): Promise<Target> {
  const found = await findKernelDevice(app, device);
  return { ...(await app.get(deviceHardware).of(found)), runsOnCpu: runsKernelsOnCpu(found) };
}

/** A zebin does not run, so only its kernels' names matter. */
async function kernelsOfBinary({ format, bytes }: ProgramBinary, file: string): Promise<Signature[]> {
  if (format === 'spirv') return spirvKernels(bytes, file);
  const { kernels } = await openZebin(bytes, file);
  return kernels.map(({ facts: { name } }) => ({
    name,
    file,
    line: 0,
    parameters: [],
    dimensions: 1,
    timesItself: false,
  }));
}

export async function inspect(
  requester: Requester,
  program: Program,
  device: Measuring['device'],
): Promise<Inspection> {
  const binary = binaryOf(program);
  if (binary) return { kernels: await kernelsOfBinary(binary, program.source), diagnostics: [], suggestions: [] };
  // With no device that runs kernels, a signature is still of use to the instruction mix.
  const target = await targetOf(requester, device).catch((error: unknown) => {
    if (device !== undefined) throw error;
    return undefined;
  });
  const { kernels, diagnostics, suggestions } = await Workspace.use(requester, (workspace) =>
    inspectProgram(workspace, program, target),
  );
  return { kernels, diagnostics, suggestions };
}

export async function generatedSource(
  requester: Requester,
  { launch, device, form }: { launch: Launch; device?: Measuring['device']; form?: string },
): Promise<{ form: string; text: string }> {
  const target = await targetOf(requester, device);
  const compiled = await Workspace.use(requester, (workspace) => compileProgram(workspace, launch, target));
  const kernel = findKernel(compiled.kernels, launch.kernel);
  const emulation = emulationFor(compiled.source, [kernel], compiled.target ?? target);
  const all = probedSources(instrument(compiled.source, kernel.name, launch), target, emulation.text);
  const found = all.find((probed) => form === undefined || probed.form.name === form);
  if (found) return { form: found.form.name, text: found.text };
  const names = all.map((probed) => probed.form.name).join(', ');
  throw badInput(
    names ? `There is no probe form "${form}" on this device. There are: ${names}.` : 'This device takes no probes.',
  );
}

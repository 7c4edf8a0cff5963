// The part of a job that needs clang. Its result is plain data, which a machine without clang can run.
import type { KernelDevice } from '../../../shared/kernels/device.ts';
import type { Diagnostic } from '../../../shared/kernels/diagnostics.ts';
import type { Launch } from '../../../shared/kernels/launch.ts';
import type { Gpu } from '../ocloc/ocloc.ts';
import { bindLaunch, findKernel, type BoundLaunch } from '../arguments/bind.ts';
import { spansRows } from '../arguments/geometry.ts';
import { TIMING_FORMS } from '../arguments/timing.ts';
import { emulationFor } from '../source/emulation/emulation.ts';
import { formsFor, probeDefinitions, type ProbeForm } from '../probes/forms.ts';
import { instrument, takingShare, type Instrumented } from '../probes/instrument.ts';
import type { Region } from '../probes/regions.ts';
import { mayWaitForOthers } from '../probes/reorder.ts';
import { compileProgram, onlyFor } from '../source/compile.ts';
import { returnBeforeBarrier } from '../source/early-return.ts';
import { intrinsicNotes, withIntrinsics } from '../source/intrinsics.ts';
import { codeOf, textFor } from '../source/outline.ts';
import type { Target } from '../source/target.ts';
import { withoutRegionMarks } from '../source/translate.ts';
import type { Workspace } from '../process/workspace.ts';

export interface ProbedSource {
  form: ProbeForm;
  text: string;
}

export interface PreparedLaunch extends BoundLaunch {
  /** As given, but with `data` empty. */
  launch: Launch;
  options: string[];
  /** What its compiler knows. */
  language: Pick<KernelDevice, 'extensions' | 'features'>;
  /** Among the notes too, if those answers are not its own compiler's. */
  languageNote?: string;
  /** Set if ocloc compiles it. */
  gpu?: Gpu;
  /** Set if the launch gives a module in place of OpenCL C. */
  spirv?: Uint8Array;
  plain: string;
  /** Empty if the kernel times itself, or the device has no cycle counter. */
  probed: ProbedSource[];
  regions: Region[];
  /** Set if it reads the cycle counter itself, with the layout that its code shows, if any. */
  readsCounter?: { layout?: string };
  /** Whether its work-groups may depend on the order in which they start. */
  keepsOrder: boolean;
  /** Whether a sub-group may hold work-items of several rows of its work-group. */
  subGroupsSpanRows: boolean;
  warnings: Diagnostic[];
  notes: string[];
  /** A note that may also explain a fault. */
  undefinedBehaviour?: string;
}

export function probedSources(
  { text, regions, hasLoop }: Instrumented,
  target: Target,
  emulation = '',
  axes = 3,
): ProbedSource[] {
  const forms = formsFor(target, hasLoop).filter(({ perGroup }) => !perGroup || regions.length === 0);
  return forms.map((form) => ({
    form,
    text: withIntrinsics(
      emulation + probeDefinitions(target, form, regions.length, axes) + (form.inShares ? takingShare(text) : text),
      target.dialect,
    ),
  }));
}

/** With a whole device as the target, sizes are checked against its limits. */
export async function prepareLaunch(
  workspace: Workspace,
  launch: Launch,
  target: Target | (Target & KernelDevice),
): Promise<PreparedLaunch> {
  const compiled = await compileProgram(workspace, launch, target);
  const { kernels, macros, options, diagnostics } = compiled;
  const { extensions, features, gpu, note } = compiled.target ?? target;
  const bound = bindLaunch(launch, kernels, { macros, device: 'cores' in target ? target : undefined });
  const { name, timesItself, suggestedTiming } = findKernel(kernels, launch.kernel);
  const steps = [bound.main, ...bound.setup].map((step) => ({ ...step, ...findKernel(kernels, step.kernel) }));
  const emulation = emulationFor(compiled.source, steps, compiled.target ?? target);
  const launched = steps.map((step) => step.name);
  // The file's other kernels may need the functions of another sub-group size.
  const source = emulation.text ? onlyFor(compiled.source, launched) : compiled.source;
  const instrumented = bound.timing ? undefined : instrument(source, name, launch);

  const earlyReturn = returnBeforeBarrier(source, name);
  const undefinedBehaviour =
    earlyReturn === undefined
      ? undefined
      : `Work-items can return at line ${earlyReturn}, before a barrier. If only some of a work-group’s do, the result is undefined: on a CPU all of them may return, or none. \`zescope mix\` shows whether that happens.`;
  const notes = [
    undefinedBehaviour,
    note,
    emulation.note,
    ...intrinsicNotes(codeOf(source, name).join(' '), target),
    timesItself &&
      !bound.timing &&
      `${name} reads the cycle counter itself. To see its own records and not the probes’, give --timing${suggestedTiming ? ` ${suggestedTiming}.` : `. ${TIMING_FORMS}`}`,
    bound.timing &&
      !bound.timing.fields.start &&
      'The records hold only durations, so every thread is drawn as starting at 0.',
    bound.timing && launch.regions.length > 0 && 'Regions need the probes, and a kernel that times itself takes none.',
  ];
  return {
    ...bound,
    launch: { ...launch, data: {} },
    options,
    language: { extensions, features },
    languageNote: note,
    gpu,
    plain: withIntrinsics(emulation.text + withoutRegionMarks(textFor(source, launched)), target.dialect),
    probed: instrumented ? probedSources(instrumented, target, emulation.text, bound.main.global.length) : [],
    regions: instrumented?.regions ?? [],
    readsCounter: timesItself ? { layout: suggestedTiming } : undefined,
    keepsOrder: mayWaitForOthers(codeOf(source, name)),
    subGroupsSpanRows: steps.some(
      ({ name: kernel, local, requiredWidth }) =>
        spansRows(local, requiredWidth) &&
        codeOf(source, kernel).some((word) => word.includes('sub_group_') && word !== 'intel_reqd_sub_group_size'),
    ),
    warnings: diagnostics,
    undefinedBehaviour,
    notes: notes.filter((one) => typeof one === 'string'),
  };
}

import type { KernelDevice } from '../../../../shared/kernels/device.ts';
import type { Launch, LaunchInput } from '../../../../shared/kernels/launch.ts';
import { model } from '../../mix/testing/model.ts';
import { prepareLaunch } from '../../run/prepare.ts';
import { inWorkspace, launchOf } from '../../testing/launches.ts';
import { subjectOf } from '../subject.ts';
import type { Design, Variant } from '../variants/variant.ts';

const GPU: KernelDevice = {
  dialect: 'intel',
  extensions: ['cl_khr_fp64', 'cl_intel_subgroups'],
  maxGroupSize: 1024,
  maxLocalSizes: [1024, 1024, 1024],
  maxBufferBytes: 2 ** 30,
  memoryBytes: 2 ** 30,
  localMemoryBytes: 2 ** 16,
  localMemoryPerClusterBytes: 2 ** 16,
  cores: 4,
  slotsPerCore: 32,
};

/** A design's variants of a kernel for a GPU with 16 lanes, and what the mix's interpreter counts of each. */
export async function variantsOf(
  design: Design,
  kind: string,
  source: string,
  fields: Partial<LaunchInput>,
  groups: number[] = [],
) {
  const launch = launchOf(source, fields);
  const mix = await model(source, fields);
  const lines = mix.lines.filter(({ divergent_branches }) => divergent_branches > 0).map(({ line }) => line);
  const findings = [{ kind, message: '', groups, evidence: [], lines, speedup: null, speedupBasis: 'bound' as const }];
  const variants = await inWorkspace(async (workspace) => {
    const prepare = (changed: Launch) => prepareLaunch(workspace, changed, GPU);
    const known = { launch, prepared: await prepare(launch), hardware: GPU, facts: { simdWidth: 16 }, findings, mix };
    return design.variants(subjectOf(known, { workspace, prepare }));
  });
  const count = ({ text, step, isRewritten }: Variant) => {
    const setting = step.args.at(-1) as { value: Uint8Array };
    const more = isRewritten && {
      zescope_zero: 0,
      zescope_setting: new DataView(setting.value.buffer).getUint32(0, true),
      zescope_scratch: 2 ** 18,
    };
    // A test's __local argument is called `shared`, and holds words.
    const bytes = step.args.find((one) => 'localBytes' in one)?.localBytes;
    const args = { ...fields.args, ...more, ...(bytes && { shared: bytes / 4 }) };
    return model(text.replace(/^#line .*/gm, ''), { ...fields, global: step.global, local: step.local, args });
  };
  return { original: mix, variants, count };
}

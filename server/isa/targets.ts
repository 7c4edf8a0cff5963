import { ZescopeError } from '../../shared/errors.ts';
import type { IsaTarget } from '../../shared/isa/listing.ts';
import type { Service } from '../app.ts';
import type { Target } from '../kernels/source/predefined.ts';
import { Workspace } from '../kernels/workspace.ts';
import { runTool } from './tools.ts';

/** Names for several GPUs at once. */
const FAMILY = /^(gen\d+\w*|xe\d*(-.*)?|version)$/;

const PRODUCTS: Record<string, string> = {
  skl: 'Skylake, HD 500',
  kbl: 'Kaby Lake, HD 600',
  icllp: 'Ice Lake',
  tgllp: 'Tiger Lake, Iris Xe',
  'adl-p': 'Alder Lake, Iris Xe',
  dg1: 'Iris Xe MAX',
  'acm-g10': 'Arc A770, A750',
  'acm-g11': 'Arc A380',
  'ats-m150': 'Flex 170',
  'ats-m75': 'Flex 140',
  pvc: 'Data Center GPU Max',
  'mtl-h': 'Meteor Lake',
  'lnl-m': 'Lunar Lake',
  'bmg-g21': 'Arc B580',
};

/** By the first IP version of each, newest first. `platform` is iga64's name for the instruction set. */
const GENERATIONS = [
  { major: 30, minor: 0, platform: 'xe3', hasDouble: true },
  { major: 20, minor: 0, platform: 'xe2', hasDouble: true },
  { major: 12, minor: 70, platform: '12p71', hasDouble: true },
  { major: 12, minor: 60, platform: '12p72', hasDouble: true },
  { major: 12, minor: 55, platform: '12p71', hasDouble: false },
  { major: 12, minor: 50, platform: '12p5', hasDouble: true },
  { major: 12, minor: 0, platform: '12p1', hasDouble: false },
  { major: 11, minor: 0, platform: '11', hasDouble: false },
  { major: 9, minor: 0, platform: '9', hasDouble: true },
  { major: 8, minor: 0, platform: '8', hasDouble: true },
];

const EXTENSIONS = [
  ...['fp16', 'byte_addressable_store', '3d_image_writes', 'int64_base_atomics', 'int64_extended_atomics'],
  ...['global_int32', 'local_int32'].flatMap((space) => [`${space}_base_atomics`, `${space}_extended_atomics`]),
  ...['subgroups', 'subgroup_ballot', 'subgroup_shuffle', 'subgroup_shuffle_relative', 'subgroup_extended_types'],
  ...['subgroup_non_uniform_vote', 'subgroup_non_uniform_arithmetic', 'subgroup_clustered_reduce'],
].map((name) => `cl_khr_${name}`);
const INTEL_EXTENSIONS = ['subgroups', 'subgroups_short', 'subgroups_char', 'required_subgroup_size'].map(
  (name) => `cl_intel_${name}`,
);

export interface Gpu extends Target {
  name: string;
  platform: string;
}

export function targetsInHelp(help: string): IsaTarget[] {
  const list = /<device_type> can be: (.*)/.exec(help)?.[1] ?? '';
  return list
    .split(',')
    .map((name) => name.trim())
    .filter((name) => /^[\w-]+$/.test(name) && !FAMILY.test(name))
    .map((name) => ({ name, product: PRODUCTS[name] }));
}

/** Asks ocloc once, unless it fails. */
export const isaTargets: Service<() => Promise<IsaTarget[]>> = (app) => {
  let known: IsaTarget[] | undefined;
  const ask = (workspace: Workspace): Promise<IsaTarget[]> =>
    runTool(workspace, 'ocloc', ['compile', '--help']).then(({ stdout }) => targetsInHelp(stdout));
  return async () => (known ??= await Workspace.use(app, undefined, ask));
};

export async function findGpu(workspace: Workspace, name: string): Promise<Gpu> {
  const names = (await workspace.app.get(isaTargets)()).map((target) => target.name);
  if (!names.includes(name)) {
    const guess = names.find((other) => other.startsWith(name));
    throw new ZescopeError('input', `The installed ocloc has no target "${name}".`, {
      fix: `${guess ? `Did you mean ${guess}? ` : ''}Its targets are ${names.join(', ')}.`,
    });
  }
  const { stdout } = await runTool(workspace, 'ocloc', ['ids', name]);
  const [major, minor] = (/(\d+)\.(\d+)\.\d+/.exec(stdout) ?? []).slice(1).map(Number);
  const generation = GENERATIONS.find(
    (first) => major > first.major || (major === first.major && minor >= first.minor),
  );
  if (!generation) throw new ZescopeError('environment', `ocloc does not say which generation ${name} belongs to.`);
  const extensions = [...EXTENSIONS, ...INTEL_EXTENSIONS, ...(generation.hasDouble ? ['cl_khr_fp64'] : [])];
  return { name, platform: generation.platform, dialect: 'intel', extensions };
}

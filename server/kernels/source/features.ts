import type { Diagnostic } from '../../../shared/kernels/diagnostics.ts';
import type { Target } from './target.ts';
import type { Token } from './tokens.ts';

interface Feature {
  name: string;
  uses: RegExp;
  /** Any one of them. */
  needs: string[];
  /** Set if those words are also legal without it: what the compiler then has to complain of. */
  complaint?: RegExp;
  /** No CPU runtime has it, and we do not emulate it. */
  onlyOnGpus?: boolean;
}

/** A word is blamed on the first that it matches. */
const FEATURES: Feature[] = [
  { name: 'double precision (fp64)', uses: /^double(2|3|4|8|16)?$/, needs: ['cl_khr_fp64'] },
  {
    name: 'half precision (fp16)',
    uses: /^((convert|as)_)?half(2|3|4|8|16)?$/,
    needs: ['cl_khr_fp16'],
    complaint: /\bhalf\d*\b|_half|fp16/,
  },
  {
    name: 'matrix instructions (DPAS)',
    uses: /^intel_sub_group_\w+(?<!_split)_matrix_mad_k/,
    needs: ['cl_intel_subgroup_matrix_multiply_accumulate'],
  },
  {
    name: 'split matrix instructions',
    uses: /^intel_sub_group_\w+_split_matrix_mad_k/,
    needs: ['cl_intel_subgroup_split_matrix_multiply_accumulate'],
    onlyOnGpus: true,
  },
  {
    name: 'media block I/O',
    uses: /^intel_sub_group_media_block_/,
    needs: ['cl_intel_media_block_io'],
    onlyOnGpus: true,
  },
  {
    name: 'video motion estimation',
    uses: /^(intel_sub_group_avc_|CLK_AVC_)/,
    needs: ['cl_intel_device_side_avc_motion_estimation'],
    onlyOnGpus: true,
  },
  { name: '2D block I/O', uses: /^intel_sub_group_2d_block_/, needs: ['cl_intel_subgroup_2d_block_io'] },
  { name: 'Intel’s sub-group functions', uses: /^intel_sub_group_/, needs: ['cl_intel_subgroups'] },
  {
    name: 'sub-groups',
    uses: /^(sub_group_(barrier|all|any|broadcast|reduce|scan|shuffle|ballot|elect)|get_(\w+_)?sub_group)/,
    needs: ['cl_khr_subgroups', 'cl_intel_subgroups'],
  },
  { name: 'integer dot products', uses: /^dot_(acc_sat|4x8packed)/, needs: ['cl_khr_integer_dot_product'] },
];

const ELSEWHERE = '. On Intel’s CPU runtime it runs: `zescope doctor` says how to get that';
const ONLY_ON_GPUS = '. It runs only on an Intel GPU that has that';
const OLD_OCLOC = ', as far as the installed ocloc knows. If the GPU has it, use a newer ocloc';

/** The first use of each feature that the device lacks. With the compiler's `errors`, only those that may explain them. */
export function unsupportedFeatures(
  tokens: Token[],
  { extensions, dialect, gpu }: Target,
  errors?: Diagnostic[],
): Diagnostic[] {
  const lacking = FEATURES.filter(
    ({ needs, complaint }) =>
      !needs.some((name) => extensions.includes(name)) &&
      (!complaint || !errors || errors.some(({ message }) => complaint.test(message))),
  );
  const firstUses = new Map<string, Token>();
  for (const token of tokens) if (!firstUses.has(token.text)) firstUses.set(token.text, token);
  const words = [...firstUses.values()];
  return lacking.flatMap((feature) => {
    const { name, uses, needs, onlyOnGpus } = feature;
    const use = words.find(({ text }) => uses.test(text) && lacking.find((one) => one.uses.test(text)) === feature);
    if (!use) return [];
    const message = `'${use.text}' needs ${name}, and this device lacks ${needs[0]}${dialect === 'cpu' ? (onlyOnGpus ? ONLY_ON_GPUS : ELSEWHERE) : gpu ? OLD_OCLOC : ''}`;
    return { severity: 'error', message, file: use.file, line: use.line, column: 1, count: 1 };
  });
}

import type { Diagnostic } from '../../../shared/kernels/diagnostics.ts';
import type { Target } from './target.ts';
import type { Token } from './tokens.ts';

const FEATURES = [
  { name: 'double precision (fp64)', uses: /^double(2|3|4|8|16)?$/, needs: ['cl_khr_fp64'] },
  { name: 'Intel’s sub-group functions', uses: /^intel_sub_group_/, needs: ['cl_intel_subgroups'] },
  {
    name: 'sub-groups',
    uses: /^(sub_group_(barrier|all|any|broadcast|reduce|scan|shuffle|ballot|elect)|get_(\w+_)?sub_group)/,
    needs: ['cl_khr_subgroups', 'cl_intel_subgroups'],
  },
];

/** The first use of each feature that the device lacks. */
export function unsupportedFeatures(tokens: Token[], { extensions }: Target): Diagnostic[] {
  return FEATURES.filter(({ needs }) => !needs.some((name) => extensions.includes(name))).flatMap(
    ({ name, uses, needs }) => {
      const use = tokens.find(({ text }) => uses.test(text));
      if (!use) return [];
      const message = `'${use.text}' needs ${name}, which this device lacks (${needs[0]})`;
      return { severity: 'error', message, file: use.file, line: use.line, column: 1, count: 1 };
    },
  );
}

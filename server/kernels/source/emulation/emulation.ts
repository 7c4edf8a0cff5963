// The extensions of Intel's GPUs that no CPU runtime has, as OpenCL C that goes before a source.
import { listed } from '../../../../shared/base/words.ts';
import { hasWideEus } from '../../../../shared/kernels/ip-version.ts';
import type { Signature } from '../../../../shared/kernels/signature.ts';
import { recordedNames } from '../../ocloc/recorded.ts';
import { badInput } from '../../problem.ts';
import { codeOf, type Outline } from '../outline.ts';
import type { Target } from '../target.ts';
import { blockIo } from './block-2d.ts';
import { bfloat16 } from './conversions.ts';
import { floatAtomics } from './float-atomics.ts';
import { longBlocks } from './long-blocks.ts';
import { matrixProducts, tf32Products } from './matrix.ts';
import { bufferPrefetch, splitBarrier } from './overlap.ts';
import type { Supplier } from './supplier.ts';

const SUPPLIERS = [
  matrixProducts,
  tf32Products,
  blockIo,
  longBlocks,
  bufferPrefetch,
  splitBarrier,
  bfloat16,
  floatAtomics,
];
const SUB_GROUPS = ['cl_intel_subgroups', 'cl_intel_required_subgroup_size'];

/** A simulated GPU gets those that its model has, however old ocloc is. Float atomics reach its runtime as SPIR-V. */
function suppliersFor({ dialect, extensions, ipVersion }: Target): Supplier[] {
  if (dialect === 'intel') {
    const ofModel = recordedNames(ipVersion);
    return SUPPLIERS.filter((supplier) => supplier !== floatAtomics && ofModel.includes(supplier.extension));
  }
  const hasSubGroups = SUB_GROUPS.every((name) => extensions.includes(name));
  return SUPPLIERS.filter(
    ({ extension, widths, completes = false }) =>
      extensions.includes(extension) === completes && (hasSubGroups || !widths),
  );
}

/** Adds what we supply to a target whose kernels run on the CPU, so that the source's #if finds it. */
export function withEmulated(target: Target): Target {
  if (!target.runsOnCpu) return target;
  const emulated = suppliersFor(target).map(({ extension }) => extension);
  const extensions = [...new Set([...target.extensions, ...emulated])];
  // Intel's CPU runtime has float atomics, and does not list their features.
  const features = target.dialect === 'intel' ? [] : floatAtomics.features!;
  return {
    ...target,
    emulated,
    extensions,
    features: target.features && [...new Set([...target.features, ...features])],
    macros: target.macros && { ...target.macros, ...Object.fromEntries(emulated.map((name) => [name, '1'])) },
  };
}

interface Use {
  name: string;
  supplier: Supplier;
  pieces: string[];
}

function usesIn(source: Outline, code: string[], target: Target, widths = [8, 16]): Use[] {
  const suppliers = SUPPLIERS.filter(({ extension }) => target.emulated?.includes(extension));
  const names = new Set(code.filter((name) => name.startsWith('intel_') || name.startsWith('atomic_')));
  if (suppliers.length === 0 || names.size === 0) return [];
  const own = new Set(source.functions.flatMap(({ name, body }) => (body === undefined ? [] : name)));
  const means = { extensions: target.extensions, widths, words: new Set(source.tokens.map(({ text }) => text)) };
  return [...names]
    .filter((name) => !own.has(name))
    .flatMap((name) =>
      suppliers.flatMap((supplier) => {
        const pieces = supplier.define(name, means);
        return pieces ? { name, supplier, pieces } : [];
      }),
    );
}

const textOf = (uses: Use[]): string => [...new Set(uses.flatMap(({ pieces }) => pieces))].join('');

/** For everything that the source calls, at any sub-group size. */
export function emulatedFunctions(source: Outline, target: Target): string {
  const code = source.tokens.map(({ text }) => text);
  return textOf(usesIn(source, code, target));
}

/** A GPU has these functions only at its smallest sub-group size. */
function widthsOn({ dialect, ipVersion }: Target, { widths = [] }: Supplier): number[] {
  return dialect === 'intel' ? [hasWideEus(ipVersion) ? 16 : 8] : widths;
}

export interface Emulation {
  text: string;
  /** For the result, if the kernels use any of it. */
  note?: string;
}

/** For the kernels of one launch. At another sub-group size than the specified one they would compute nonsense. */
export function emulationFor(source: Outline, kernels: Signature[], target: Target): Emulation {
  for (const { name: kernel, requiredWidth = 0 } of kernels) {
    for (const { name, supplier } of usesIn(source, codeOf(source, kernel), target)) {
      const widths = widthsOn(target, supplier);
      if (!supplier.widths || !name.includes('sub_group') || widths.includes(requiredWidth)) continue;
      throw badInput(
        `${name} needs sub-groups of ${widths.join(' or ')} on this device, and ${kernel} requires ${requiredWidth || 'no size'}.`,
        `Give ${kernel} __attribute__((intel_reqd_sub_group_size(${widths.at(-1)}))).`,
      );
    }
  }
  const code = kernels.flatMap(({ name }) => codeOf(source, name));
  const widths = [8, 16].filter((width) => kernels.some(({ requiredWidth }) => requiredWidth === width));
  const uses = usesIn(source, code, target, widths);
  if (uses.length === 0) return { text: '' };
  const extensions = listed([...new Set(uses.map(({ supplier }) => supplier.extension))], 'and', Infinity);
  return {
    text: textOf(uses),
    note: `zescope’s own functions stood in for ${extensions} on the CPU, so these times are not a GPU’s.`,
  };
}

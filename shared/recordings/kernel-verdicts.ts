// The verdict on each kernel of a summary, from its own file or from several passes.
import { group as groupBy } from 'd3-array';
import { counterEvidence } from '../verdict/counters/evidence.ts';
import { Reading } from '../verdict/counters/pass.ts';
import type { CodeFacts } from '../verdict/evidence.ts';
import { verdictOf, type Verdict } from '../verdict/verdict.ts';
import type { KernelProperties, Summary } from './summary.ts';

const TOO_COARSE =
  'No verdict: it is shorter than a sample, so its counters are mostly those of what ran around it. Sample faster, or count each launch.';

type Kernel = Summary['kernels'][number];

/** unitrace may end a name with how it was compiled and launched, as in `gemm[SIMD16 {4; 1; 1} {8; 1; 1}]`. */
export const withoutShape = (name: string): string => name.replace(/\[SIMD[^[\]]*\]$/, '');

/** Finds a kernel by its name. A name without a shape also means the one kernel of that name with one, and the reverse. */
export function kernelFinder<Named extends { name: string }>(all: Named[]): (name: string) => Named | undefined {
  const byPlainName = groupBy(all, ({ name }) => withoutShape(name));
  return (name) => {
    const plain = withoutShape(name);
    const namesakes = byPlainName.get(plain) ?? [];
    const isOnlyOne = name === plain && new Set(namesakes.map((each) => each.name)).size === 1;
    return namesakes.find((each) => each.name === name) ?? namesakes.find((each) => isOnlyOne || each.name === plain);
  };
}

function codeOf({ name, slmBytes, ...properties }: KernelProperties): CodeFacts {
  return Object.fromEntries(
    Object.entries({ ...properties, localBytes: slmBytes }).filter(([, value]) => value !== null),
  );
}

export function judgeKernels(
  summary: Pick<Summary, 'kernels' | 'deviceTiming' | 'kernelProperties' | 'devices'>,
): Kernel[] {
  const [timingOf, propertiesOf] = [kernelFinder(summary.deviceTiming), kernelFinder(summary.kernelProperties)];
  const variants = groupBy(summary.kernels, ({ name }) => withoutShape(name));
  return summary.kernels.map((kernel) => {
    const { name, passes = [], caveats, code, meanNs } = kernel;
    if (passes.length === 0) return kernel;
    const timing = timingOf(name);
    // A time without a shape is the mean of all the kernel's shapes.
    const timedNs =
      timing?.name === name || variants.get(withoutShape(name))?.length === 1 ? timing?.meanNs : undefined;
    const isTimedByQuery = passes.some((pass) => Reading.of(pass).timeNs === meanNs);
    const properties = propertiesOf(name);
    const tiles = summary.devices?.find(({ uuid }) => uuid === passes[0].device)?.tiles;
    const evidence = counterEvidence(passes, {
      timeNs: timedNs ?? (isTimedByQuery ? undefined : meanNs),
      code: properties ? codeOf(properties) : code,
      device: { tiles },
      caveats,
    });
    if (!evidence) return kernel;
    const unusable = passes.every(({ periodNs = 0 }) => periodNs > meanNs) ? TOO_COARSE : evidence.unusable;
    return { ...kernel, ...verdictOf({ ...evidence, unusable }) };
  });
}

export const isJudged = (kernel: Kernel): kernel is Kernel & Verdict => kernel.bottleneck !== undefined;

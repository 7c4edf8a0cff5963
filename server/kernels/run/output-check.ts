import type { OutputCheck } from '../../../shared/kernels/result.ts';
import type { Difference } from '../runner/values.ts';

/** `varying` names the buffers that differ among the reference's own launches. */
export function outputCheckOf(differences: Difference[], varying: string[] = []): OutputCheck {
  const buffers = differences.map(({ buffer }) => buffer);
  const far = differences.filter(({ close }) => !close);
  const wrong = far.filter(({ buffer }) => !varying.includes(buffer));
  const describe = (some: Difference[]): string => some.map(({ description }) => description).join('; ');
  if (wrong.length > 0) return { verdict: 'different', buffers, message: `The outputs differ: ${describe(wrong)}.` };
  if (far.length > 0) {
    const names = far.map(({ buffer }) => buffer).join(', ');
    return {
      verdict: 'unstable',
      buffers,
      message: `The outputs in ${names} differ between plain launches too, so they cannot be checked.`,
    };
  }
  if (buffers.length > 0) return { verdict: 'close', buffers, message: `The outputs agree: ${describe(differences)}.` };
  return { verdict: 'identical', buffers, message: 'The outputs are identical.' };
}

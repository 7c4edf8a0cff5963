// The verdicts of a summary's kernels, and the explanations of a comparison.
import { formatDuration, formatValue, plural } from '../../../shared/base/units.ts';
import { formatChange } from '../../../shared/compare/text.ts';
import { isJudged } from '../../../shared/recordings/kernel-verdicts.ts';
import type { Summary } from '../../../shared/recordings/summary.ts';
import { shortKernelName } from '../../../shared/trace/kernel-name.ts';
import type { ExplainedChange } from '../../../shared/verdict/change.ts';
import { formatTable, numeric } from '../terminal/table.ts';
import { paragraphs } from '../terminal/text.ts';
import { describeFigures, describeVerdict } from './verdict.ts';

const MAX_VERDICTS = 5;

/** The longest kernels get a verdict each, and the very longest its figures too. */
export function kernelVerdicts({ kernels }: Summary): string[] {
  const judged = kernels.filter(isJudged);
  const verdicts = judged.slice(0, MAX_VERDICTS).map((kernel) => {
    const { name, calls, meanNs } = kernel;
    return `${shortKernelName(name)}, ${plural(calls, 'launch', 'launches')} of ${formatDuration(meanNs)}\n${describeVerdict(kernel)}`;
  });
  if (judged.length > 0) verdicts[0] = paragraphs(verdicts[0], describeFigures(judged[0].figures));
  return judged.length > MAX_VERDICTS
    ? [...verdicts, `--json has the verdicts of all ${judged.length} kernels.`]
    : verdicts;
}

export function describeChange({ name, message, times, bytes }: ExplainedChange & { name: string }): string {
  const rows = [...times, ...bytes].map(({ name: part, unit, base, candidate }) => [
    part,
    formatValue(base, unit, 3),
    formatValue(candidate, unit, 3),
    base > 0 ? formatChange(candidate / base - 1) : '',
  ]);
  return paragraphs(
    `${name}: ${message}`,
    formatTable(['For each launch (times overlap)', ...['Base', 'New', 'Change'].map(numeric)], rows),
  );
}

import type { SweepPoint, SweepResult } from '../../../shared/kernels/result.ts';
import { formatDuration, formatPercent, plural } from '../../../shared/base/units.ts';
import { formatTable, numeric, prose } from '../terminal/table.ts';
import { paragraphs } from '../terminal/text.ts';

function definesOf({ defines }: SweepPoint): string {
  return Object.entries(defines)
    .map(([name, value]) => `${name}=${value}`)
    .join(' ');
}

export function describeSweep({ kernel, device, points, untried, notes }: SweepResult): string {
  const rows = points.map((point) => [
    point.local?.join() ?? '',
    definesOf(point),
    formatDuration(point.time?.medianNs),
    formatPercent(point.time?.spread, 2),
    point.speedup ? `${point.speedup.toFixed(2)}×` : '',
    point.baseline ? 'baseline' : (point.outputs?.verdict ?? 'failed'),
  ]);
  const problems = points.flatMap((point) => {
    const message = point.error?.message ?? (point.outputs?.verdict === 'different' && point.outputs.message);
    return message ? `${[point.local?.join(), definesOf(point)].filter(Boolean).join(' ')}: ${message}` : [];
  });
  if (untried > 0) problems.push(`Stopped with ${plural(untried, 'point')} not tried.`);
  const headings = ['Local', prose('Defines'), ...['Median', 'Spread', 'Speed-up'].map(numeric), 'Outputs'];
  return paragraphs(
    `${kernel} on ${device.name}`,
    formatTable(headings, rows),
    problems.join('\n'),
    ...notes.map((note) => `note: ${note}`),
  );
}

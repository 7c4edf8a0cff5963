import type { Summary } from '../../../shared/recordings/summary.ts';
import { formatValue } from '../../../shared/units.ts';
import { formatTable } from '../text.ts';

const MOST_KERNELS = 5;
const LONGEST_HEADING = 24;

/** A group has dozens of metrics, so they go down the page and the longest-running kernels across it. */
export function counterTable({ kernels, series }: Summary): string {
  const shown = kernels.slice(0, MOST_KERNELS);
  const metrics = Object.keys(shown.at(0)?.counters ?? {});
  if (metrics.length === 0) return '';
  const caveats = [...new Set(shown.flatMap((kernel) => kernel.caveats ?? []))];
  const markOf = (caveat: string): string => '*'.repeat(caveats.indexOf(caveat) + 1);
  const headings = shown.map(({ name, caveats: own = [] }) => {
    const short = name.length > LONGEST_HEADING ? `${name.slice(0, LONGEST_HEADING)}…` : name;
    return [short, ...own.map(markOf)].join(' ');
  });
  const rows = metrics.map((metric) => {
    const unit = series.find(({ name }) => metric === name || metric.startsWith(`${name} (`))?.unit;
    return [metric, ...shown.map(({ counters }) => formatValue(counters?.[metric], unit))];
  });
  return [
    formatTable(
      ['Counter', ...headings],
      rows,
      shown.map((_, at) => at + 1),
    ),
    ...caveats.map((caveat) => `${markOf(caveat)} ${caveat}`),
    ...(kernels.length > shown.length ? ['--json has the counters of all kernels.'] : []),
  ].join('\n');
}

export function energyLines({ energy = [] }: Summary): string {
  return energy.map(({ deviceName, joules }) => `Energy: ${formatValue(joules, 'J')} on ${deviceName}`).join('\n');
}

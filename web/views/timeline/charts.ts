import { group as groupBy } from 'd3-array';
import type { Series } from '../../../shared/model/series.ts';
import { extremesOf, roundDomain, type Scale } from './domain.ts';
import type { Plot } from './plot.ts';
import type { Chart } from './scene.ts';

export interface Plotted {
  series: Series;
  plot: Plot;
  /** Its plot over the whole timeline, where the scale is to cover that. */
  whole?: Plot;
}

/** Gives each plot that has points its vertical domain. With `shared`, plots of one unit get the same. */
export function chartsOf(plotted: Plotted[], scale: Scale, shared: boolean): Map<string, Chart> {
  const groups = groupBy(
    plotted.filter(({ plot }) => plot.points.length > 0),
    ({ series, plot }) => (shared && plot.unit ? `unit ${plot.unit}` : series.id),
  );
  const charts = new Map<string, Chart>();
  for (const group of groups.values()) {
    const extremes = extremesOf(group.flatMap(({ plot, whole }) => (whole ? [plot, whole] : plot)));
    if (!extremes) continue;
    const domain = roundDomain(extremes, group[0].plot.unit, scale);
    for (const { series, plot } of group) charts.set(series.id, { ...plot, domain });
  }
  return charts;
}

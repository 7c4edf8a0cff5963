// Many metric groups have the same counter, and a tile streams one of them at a time.
import { seriesId, type Series } from './series.ts';

/** In a series' id, in place of a group: whichever one supplied the counter. */
const ANY_GROUP = '*';

/** A series as a track shows it, with the stored series that it is made of. */
export interface JoinedSeries extends Series {
  parts: Series[];
}

/** Makes one series of each streamed counter of a location. Any other series stays as it is. */
export function joinCounters(all: Series[]): JoinedSeries[] {
  const joined = new Map<string, JoinedSeries>();
  for (const series of all) {
    const counterId = seriesId({ ...series, group: ANY_GROUP }, series.name);
    const counter = joined.get(counterId);
    const { unit, aggregation } = counter ?? series;
    const isStreamed = series.kind === 'counters' && series.periodNs !== null;
    if (!isStreamed || unit !== series.unit || aggregation !== series.aggregation) {
      joined.set(series.id, { ...series, parts: [series] });
    } else if (!counter) {
      joined.set(counterId, { ...series, id: counterId, parts: [series] });
    } else {
      counter.parts.push(series);
      counter.group += `, ${series.group}`;
      counter.periodNs = Math.min(counter.periodNs!, series.periodNs!);
    }
  }
  return [...joined.values()];
}

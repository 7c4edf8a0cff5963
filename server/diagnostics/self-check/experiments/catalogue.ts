import { OA_SOURCE, metricsOf, type Catalogue, type MetricGroup } from '../../../../shared/counters/catalogue.ts';
import { PRESET_IDS, presetsOf } from '../../../../shared/counters/presets.ts';
import { plural } from '../../../../shared/base/units.ts';
import { listed } from '../../../../shared/base/words.ts';
import { backendOf } from '../../../counters/backend.ts';
import { catalogues } from '../../../counters/catalogues.ts';
import { unsupported, type Experiment, type Judgement } from '../experiment.ts';

/** Enough names to see a pattern in. */
const MAX_NAMES = 12;
const DESCRIBES_A_LEVEL = /^(the )?(percent|percentage|average|ratio)\b|\bper second\b/i;

const some = (names: string[]): string => listed([...new Set(names)], 'and', MAX_NAMES);

function lacksTimes(catalogue: Catalogue, group: MetricGroup): boolean {
  const metrics = metricsOf(catalogue, group);
  return !['QueryBeginTime', 'GpuTime'].every((wanted) =>
    metrics.some(({ name, unit, type }) => name === wanted && unit === 'ns' && type === 'u64'),
  );
}

const layoutOf = (catalogue: Catalogue): string[] =>
  catalogue.groups.map((group) =>
    [group.name, group.sampling, ...metricsOf(catalogue, group).map(({ name }) => name)].join(),
  );

/** A catalogue for each tile that is visible. */
export const catalogue: Experiment<Catalogue[]> = {
  area: 'counters',
  activity: 'Reading the metric groups',
  needs: ['counters'],
  async observe({ app, device }) {
    const tiles = (await backendOf(app, device).visibleTiles?.(device)) ?? [0];
    return Promise.all(tiles.map((tile) => app.get(catalogues).of(device, tile)));
  },
  assumptions: [
    {
      id: 'report-columns',
      assumed: 'Every group that streams ordinary counters has QueryBeginTime and GpuTime, as 64-bit nanoseconds.',
      consequence: 'Those groups cannot be streamed, or their rows are put at the wrong times.',
      judge: ([first]: Catalogue[]): Judgement => {
        const streamed = first.groups.filter(({ sampling, source }) => sampling === 'time' && source === OA_SOURCE);
        const lacking = streamed.filter((group) => lacksTimes(first, group)).map(({ name }) => name);
        const which = lacking.length > 0 ? `one or both are missing from ${some(lacking)}` : 'all have them';
        return { holds: lacking.length === 0, observed: `Of ${plural(streamed.length, 'group')}, ${which}.` };
      },
    },
    {
      id: 'preset-names',
      assumed: `Metrics have the names by which the presets (${listed(PRESET_IDS)}) find them.`,
      consequence: 'A preset is missing or thin, and without the overview the live page starts with no counters.',
      judge: ([first]: Catalogue[]): Judgement => {
        const presets = presetsOf(first);
        const found = PRESET_IDS.map((id) => {
          const events = presets.find((preset) => preset.id === id)?.events ?? [];
          return `${id}: ${listed(events, 'and', 3) || 'nothing'}`;
        });
        return { holds: presets.length === PRESET_IDS.length, observed: `${found.join('; ')}.` };
      },
    },
    {
      id: 'metric-types',
      assumed: 'Every metric has a type that zescope knows, and none that it adds up is described as a level or rate.',
      consequence: 'Totals, zoomed-out views and a card’s sum over its tiles are meaningless for those metrics.',
      judge: ([{ metrics }]: Catalogue[]): Judgement => {
        const odd = metrics.filter(
          ({ kind, aggregation, description }) =>
            kind === 'other' || (aggregation === 'sum' && DESCRIBES_A_LEVEL.test(description)),
        );
        const added = metrics.filter(({ aggregation }) => aggregation === 'sum').map(({ unit }) => unit || 'no unit');
        const doubts = odd.map(({ name, unit, kind }) => `${name} (${kind}, ${unit || 'no unit'})`);
        const units = `${plural(metrics.length, 'metric')}; those that are added up are in ${some(added)}.`;
        return { holds: odd.length === 0, observed: odd.length > 0 ? `${units} In doubt: ${some(doubts)}.` : units };
      },
    },
    {
      id: 'tile-catalogues',
      assumed: 'Every tile of a card has the same groups, with the same metrics in the same order.',
      consequence: 'A plan made from the first tile fails on another, or the card’s total adds unlike columns.',
      judge: (tiles: Catalogue[]): Judgement => {
        if (tiles.length < 2) throw unsupported('Only one tile is visible.');
        const [first, ...others] = tiles.map((tile) => layoutOf(tile).sort().join('\n'));
        const holds = others.every((other) => other === first);
        const counts = tiles.map(({ groups }) => groups.length).join(', ');
        return { holds, observed: `The tiles list ${counts} groups, ${holds ? 'all' : 'not all'} alike.` };
      },
    },
  ],
};

// @vitest-environment happy-dom
import { expect, test } from 'vitest';
import { seriesOf } from '../../../shared/model/series.ts';
import { router, urlState } from '../../core/router.svelte.ts';
import { gapApplies } from './plot.ts';
import { settingFields } from './settings.ts';
import { gapWith } from './testing/samples.ts';
import { TrackChoice } from './track-choice.svelte.ts';

function table(group, units, periodNs = 1e6) {
  const columns = Object.entries(units).map(([name, unit]) => ({ name, unit, aggregation: 'sum' }));
  return seriesOf({ device: 'gpu', deviceName: 'GPU', tile: null, kind: 'counters', group, periodNs, columns });
}

function choiceOf(series, fields = '') {
  router.go(`#/live?v=1&${fields}`);
  const settings = urlState(settingFields);
  const defaultSeries = () => series.map(({ id }) => id);
  return new TrackChoice({
    settings,
    index: () => ({ series, spanTracks: [] }),
    defaultSeries,
    showsSpans: () => true,
  });
}

const idsOf = (tracks) => tracks.map(({ id }) => id);
const series = [...table('Basic', { Busy: 'ns', Reads: '' }), ...table('Memory', { Busy: 'ns', Reads: 'bytes' })];

test('a counter has one track and the gaps of all its groups, unless its unit differs or it was not streamed', () => {
  const tracks = choiceOf([...series, ...table('Per kernel', { Busy: 'ns' }, null)]);
  expect(idsOf(tracks.chosen)).toEqual([
    'gpu/-/*/Busy',
    'gpu/-/*/Reads',
    'gpu/-/Memory/Reads',
    'gpu/-/Per kernel/Busy',
  ]);
  const gap = gapWith({ device: 'gpu', group: 'Memory' });
  expect(tracks.series.map((one) => gapApplies(gap, one))).toEqual([true, false, true, false]);
});

test('a link that names a counter by one group pins, hides and changes the whole track', () => {
  const fields = 'pinned=["gpu/-/Memory/Busy"]&hidden=["gpu/-/Basic/Reads"]&modes={"gpu/-/Basic/Busy":"delta"}';
  const tracks = choiceOf(series, fields);
  expect([idsOf(tracks.pinned), idsOf(tracks.unpinned)]).toEqual([['gpu/-/*/Busy'], ['gpu/-/Memory/Reads']]);
  expect(tracks.modeOf(tracks.series[0])).toBe('delta');
  tracks.togglePin('gpu/-/*/Busy');
  tracks.setShown(['gpu/-/*/Reads'], true);
  expect([tracks.pinned.length, tracks.unpinned.length]).toEqual([0, 3]);
});

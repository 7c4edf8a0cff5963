// The bytes sent to a viewer of 8 tracks, beside every sample of them as JSON arrays.
// `npm run bench -- viewer-bytes SECONDS` changes how long each is watched.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { watchLive } from '../server/testing/viewer.ts';
import { getBuckets, getStatistics, getTimeline } from '../shared/api/timeline.ts';
import { socketLimits } from '../shared/base/limits.ts';
import type { TimeRange } from '../shared/model/timeline.ts';
import { LIVE } from '../shared/protocol/messages.ts';
import { formatValue } from '../shared/base/units.ts';
import { PERIOD_NS, checkPicture, withLab, type Lab } from './live/lab.ts';
import { blankPage, showLive } from './live/live-page.ts';
import { withBrowser } from './support/browser.ts';
import { report, rounded, times } from './support/report.ts';

const [TRACKS, PIXELS, WINDOW_NS] = [8, 2000, 10e9];
const LABELS_PX = 263;
/** Buckets this narrow hold one sample at most. */
const SAMPLE_BUCKET_NS = 2 ** 14;
/** The number of rounds in a run varies by about this much. */
const NOISE = 1.02;
const seconds = Number(process.argv[2] ?? 10);

const idsOf = ({ series }: Lab): string[] => series.slice(0, TRACKS).map(({ id }) => id);
const presentNs = async ({ server }: Lab): Promise<number> =>
  (await server.api.call(getTimeline, { source: LIVE })).endNs;
const perSecond = (bytes: number, { startNs, endNs }: TimeRange): number => (bytes * 1e9) / (endNs - startNs);
const rateText = (bytes: number): string => formatValue(bytes, 'B/s', 3);

/** Bytes a second of one array of times and one of values for each track, from the live ring's own samples. */
async function everySample(lab: Lab, range: TimeRange): Promise<number> {
  const selection = { source: LIVE, series: idsOf(lab) };
  const pixels = socketLimits.pixels;
  let [bytes, rows] = [0, 0];
  for (let startNs = range.startNs; startNs < range.endNs; startNs += pixels * SAMPLE_BUCKET_NS) {
    const endNs = startNs + pixels * SAMPLE_BUCKET_NS;
    const { buckets } = await lab.server.api.call(getBuckets, { ...selection, startNs, endNs, pixels });
    const columns = Object.values(buckets);
    const timeAt = (at: number): number => (columns[0].first + at) * SAMPLE_BUCKET_NS;
    const filled = [...Array(pixels).keys()].filter((at) => columns[0].count[at] > 0 && timeAt(at) < range.endNs);
    bytes += JSON.stringify([filled.map(timeAt), ...columns.map(({ max }) => filled.map((at) => max[at]))]).length;
    rows += filled.length;
  }
  const { statistics } = await lab.server.api.call(getStatistics, { ...selection, ...range });
  assert(Math.abs(rows - statistics[0].count) <= 2, 'The baseline does not have every sample.');
  return perSecond(bytes, range);
}

/** While following, after the first picture. The client's count is of its TCP stream; the page's is of its messages. */
function measure(periodNs: number, withBaseline: boolean) {
  async function watch(lab: Lab) {
    return withBrowser(async (browser) => {
      const page = await blankPage(browser, PIXELS + LABELS_PX, 900);
      let pageBytes = 0;
      page.on('websocket', (socket) =>
        socket.on('framereceived', ({ payload }) => (pageBytes += Buffer.byteLength(payload))),
      );
      await showLive(page, lab, TRACKS);
      const viewer = await watchLive(lab.server, { series: idsOf(lab), windowNs: WINDOW_NS, pixels: PIXELS });
      await sleep(1000);

      const startNs = await presentNs(lab);
      const before = [viewer.wire.bytesRead, pageBytes];
      await sleep(seconds * 1000);
      const after = [viewer.wire.bytesRead, pageBytes];
      const range = { startNs, endNs: await presentNs(lab) };
      await checkPicture(lab.server, viewer);
      const [client, wholePage] = after.map((bytes, at) => perSecond(bytes - before[at], range));
      return { range, client, wholePage };
    });
  }
  // The ring has to hold every sample until the baseline has read it.
  const ringMib = withBaseline ? 30 * (seconds + 20) : 128;
  return withLab(
    periodNs,
    async (lab) => {
      const { range, ...sent } = await watch(lab);
      return { ...lab, ...sent, json: withBaseline ? await everySample(lab, range) : NaN };
    },
    ['--live-memory', String(ringMib)],
  );
}

const usual = await measure(PERIOD_NS.at20kHz, true);
const fastest = await measure(PERIOD_NS.at100kHz, false);
const asked = usual.grantedPeriodNs / PERIOD_NS.at20kHz;
const viewers = { client: 'a client', wholePage: 'the Live page, with its minimap and every topic,' } as const;
for (const kind of ['client', 'wholePage'] as const) {
  report({
    work: `Bytes to ${viewers[kind]} that follows ${TRACKS} tracks, 10 s in ${PIXELS} pixels, at ${usual.rate}`,
    result: `${rateText(usual[kind])}: 1/${rounded(usual.json / usual[kind])}, or 1/${rounded((asked * usual.json) / usual[kind])} of the samples at exactly 20 kHz`,
    baseline: `every sample as JSON arrays: ${rateText(usual.json)}`,
    target: { text: 'under 1/50', met: usual[kind] < usual.json / 50 },
    simulated: true,
  });
  report({
    work: `Bytes to ${viewers[kind]} at ${fastest.rate}`,
    result: `${rateText(fastest[kind])}: ${times(fastest[kind] / usual[kind])}`,
    baseline: `at ${usual.rate}: ${rateText(usual[kind])}`,
    target: { text: `no more, within ${times(NOISE)} for noise`, met: fastest[kind] <= NOISE * usual[kind] },
    simulated: true,
  });
}

import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { recordRequest } from '../../../shared/api/recordings.ts';
import { rig } from '../../counters/testing/rig.ts';
import { liveTimeline } from '../../live/live.ts';
import { nowNs } from '../../system/clock.ts';
import { temporaryFolder } from '../../testing/app.ts';
import { recordLive } from './live-recording.ts';
import { recordStretch } from './range.ts';
import { RecordingFile } from '../file/recording-file.ts';
import { seriesId } from '../../../shared/model/series.ts';

const about = { name: 'last rows', owner: 'ada' };

test.each([
  ['the live view', false, (app, file) => recordLive(app, file, { ...recordRequest.parse({}), ...about })],
  [
    'an alert',
    true,
    (app, file) => recordStretch(app, file, about, { startNs: 0n, endNs: nowNs() + 3_600_000_000_000n }),
  ],
])('a recording of %s has the rows that the driver still held at its end', async (_, isFromStart, record) => {
  const { app, stream } = rig('arc');
  app.get(liveTimeline);
  const { rows } = await stream(['GpuTime']);
  await rows.grows();
  const file = path.join(temporaryFolder(), 'last.zescope');
  const recording = await record(app, file);
  const from = isFromStart ? 0 : rows.count();
  await rows.grows();
  // Halfway to the next read.
  await sleep(20);
  const stoppedNs = nowNs();
  await recording.stop();
  await rows.grows();

  // A report is readable a little after its end.
  const sampled = rows.ends().filter((endNs) => endNs < stoppedNs - 5_000_000n).length;
  const kept = RecordingFile.use(
    file,
    ({ timeline }) => timeline.statistics(seriesId(rows.declared(), 'GpuTime')).count,
  );
  expect(kept).toBeGreaterThanOrEqual(sampled - from);
});

// The archive stands for what users have, so never write it again. The first release made all of it: the data folder
// of a server on a simulated A770, launch files, and in answers.json what that server said of its own data.
import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { listAlerts, listRules } from '../../shared/api/alerts.ts';
import { HttpApi } from '../../shared/api/http-api.ts';
import * as library from '../../shared/api/recordings.ts';
import { getSession, listUsers, readAudit } from '../../shared/api/team.ts';
import { getStatistics, getTimeline } from '../../shared/api/timeline.ts';
import { loadLaunch } from '../kernels/launch-file.ts';
import { runCli, temporaryFolder } from '../testing/app.ts';
import { serve } from '../testing/serve.ts';

function unpack() {
  const folder = temporaryFolder();
  // With today's dates, or the trash would have expired.
  execFileSync('tar', ['-xmf', path.join(import.meta.dirname, 'fixtures/first-release.tar.gz'), '--no-same-owner'], {
    cwd: folder,
  });
  return (name: string) => path.join(folder, name);
}

test('a data folder of the first release opens whole', async () => {
  const inside = unpack();
  const { adaToken, trashed, recordings, rules, alerts, audit, history } = JSON.parse(
    readFileSync(inside('answers.json'), 'utf8'),
  );
  const token = readFileSync(inside('data/token'), 'utf8').trim();
  const server = await serve([], { dataDir: inside('data') });
  onTestFinished(() => server.stop());
  const api = new HttpApi(server.origin, token);

  expect((await new HttpApi(server.origin, adaToken).call(getSession, {})).user).toEqual({
    name: 'ada',
    role: 'runner',
  });
  expect((await api.call(listUsers, {})).users).toContainEqual(
    expect.objectContaining({ name: 'Vic', role: 'viewer' }),
  );
  expect((await api.call(readAudit, {})).entries.slice(-audit.entries.length)).toMatchObject(audit.entries);
  expect((await api.call(listRules, {})).rules).toMatchObject(rules);
  expect((await api.call(listAlerts, {})).alerts.map(({ id }) => id)).toEqual(alerts);

  const { wallOriginMs, series, range, min, max } = history;
  expect(await api.call(getTimeline, { source: 'live' })).toMatchObject({ wallOriginMs });
  const { statistics } = await api.call(getStatistics, { source: 'live', series: [series], ...range });
  expect(statistics).toMatchObject([{ min, max }]);

  await api.call(library.restoreRecording, { id: trashed });
  const listed = (await api.call(library.listRecordings, {})).recordings.filter(({ sample }) => !sample);
  expect(listed.map(({ kind }) => kind).sort()).toEqual(['import', 'import', 'import', 'live', 'range', 'run']);
  for (const { id } of listed) expect(await api.call(library.getSummary, { id })).toMatchObject(recordings[id]);
  const { launch, result } = await api.call(
    library.getRecordedRun,
    listed.find(({ kind }) => kind === 'run')!,
  );
  expect([launch.args.n, launch.data['y.npy'].length, result.time.samplesNs.length]).toEqual([100, 528, 3]);
});

test('its launch files load, and give the outputs that it saved', async () => {
  const inside = unpack();
  const files = readdirSync(inside('launches')).filter((name) => name.endsWith('.json'));
  expect(files.map((name) => loadLaunch(inside(`launches/${name}`), {}).version)).toEqual(Array(6).fill(1));
  const run = await runCli(['run', inside('launches/saxpy.json'), '--device', 'cpu', '--no-probes', '--json']);
  expect([run.code, run.json().expected.verdict]).toEqual([0, 'identical']);
});

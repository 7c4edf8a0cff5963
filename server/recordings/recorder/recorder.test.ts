import { expect, onTestFinished, test, vi } from 'vitest';
import { attendRecording, getRecording, recordRequest, startRecording } from '../../../shared/api/recordings.ts';
import { testApp } from '../../testing/app.ts';
import { recorder } from './recorder.ts';

test('a user who has reached the limit on recordings at once leaves room for others', async () => {
  const { app } = testApp();
  const start = (owner: string) => app.get(recorder).start(recordRequest.parse({}), owner);
  const started = await Promise.allSettled(Array.from({ length: 9 }, () => start('ada')));
  expect(started.filter(({ status }) => status === 'rejected')).toMatchObject([{ reason: { kind: 'limit' } }]);
  expect(await start('grace')).toMatchObject({ state: 'recording' });
  await app.get(recorder).stop(started[0].value.id);
  expect(await start('ada')).toMatchObject({ state: 'recording' });
});

test('an attended recording ends a minute after the last heartbeat, and any other goes on', async () => {
  const { api } = testApp();
  const unattended = await api.call(startRecording, {});
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const [heard, silent] = [
    await api.call(startRecording, { attended: true }),
    await api.call(startRecording, { attended: true }),
  ];
  vi.advanceTimersByTime(55_000);
  await api.call(attendRecording, { id: heard.id });
  vi.advanceTimersByTime(5000);
  vi.useRealTimers();
  await expect
    .poll(() => api.call(getRecording, { id: silent.id }))
    .toMatchObject({ state: 'complete', warnings: [expect.stringContaining('went away')] });
  for (const { id } of [heard, unattended])
    expect(await api.call(getRecording, { id })).toMatchObject({ state: 'recording' });
});

import { expect, test } from 'vitest';
import { recordRequest } from '../../../shared/api/recordings.ts';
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

import { once } from 'node:events';
import { expect, test } from 'vitest';
import { testApp } from '../testing/app.ts';
import { jobs } from './jobs.ts';

const [ada, bob] = ['ada', 'bob'].map((name) => ({ name, role: 'runner' }));

async function untilCancelled({ signal }) {
  if (!signal.aborted) await once(signal, 'abort');
  signal.throwIfAborted();
}

test('one user’s backlog leaves room for another, who cannot cancel it', async () => {
  const service = testApp().app.get(jobs);
  const start = (user) => service.start('wait', user, untilCancelled);
  const [first] = Array.from({ length: 64 }, () => start(ada));
  expect(() => start(ada)).toThrow('A user is limited to 64 unfinished jobs.');
  expect(start(bob).state).toBe('running');

  await expect(service.cancel(first.id, bob)).rejects.toThrow('Only ada or an admin');
  expect((await service.cancel(first.id, ada)).state).toBe('cancelled');
  expect(start(ada).state).toBe('running');
});

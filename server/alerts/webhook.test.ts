import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startWebhook } from './testing/listener.ts';
import { postToWebhook } from './webhook.ts';

test('a webhook that takes a post and never answers is given up after 5 s', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());

  const post = postToWebhook(`http://127.0.0.1:${server.address().port}`, 'text', null, new AbortController().signal);
  await once(server, 'request');
  vi.advanceTimersByTime(5000);
  await expect(post).rejects.toThrow('The webhook could not be reached: it did not answer in 5 s');
});

test('a password with no user name is sent too', async () => {
  const { url, posts, close } = await startWebhook();
  onTestFinished(close);
  await postToWebhook(url.replace('//', '//:secret@'), 'text', null, new AbortController().signal);
  expect(posts[0].headers.authorization).toBe(`Basic ${btoa(':secret')}`);
});

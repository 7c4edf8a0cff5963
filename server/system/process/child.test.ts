import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { Child } from './child.ts';
import { readFrames, writeFrame } from './frame-stream.ts';

const shell = (script, env = {}) => new Child({ label: 'The runner', command: ['/bin/sh', '-c', script], env });
const longDeadline = { deadlineMs: 120_000 };

test('frames arrive whole however the pipe cuts them', async () => {
  const sent = [{ values: new Float64Array([1, 2, 3]) }, 'second'];
  const wire = new PassThrough();
  for (const message of sent) writeFrame(wire, message);
  const trickle = new PassThrough();
  const received = [];
  readFrames(trickle, (message) => received.push(message));
  for (const byte of wire.read()) trickle.write(Buffer.of(byte));
  await expect.poll(() => received).toEqual(sent);
});

test('a crash fails the call, with the signal and the last output', async () => {
  await expect(shell('echo oops >&2; kill -SEGV $$').call('run', null, longDeadline)).rejects.toMatchObject({
    message: 'The runner crashed (SIGSEGV).',
    exit: { output: 'oops\n' },
  });
});

test('a call that outlives its deadline ends the process', async () => {
  await expect(shell('sleep 1000').call('run', null, { deadlineMs: 50 })).rejects.toMatchObject({
    exit: { timedOut: true },
  });
});

test('garbage on the channel ends the process', async () => {
  const child = shell(String.raw`printf '\004\000\000\000junk' >&3; sleep 1000`);
  await expect(child.call('run', null, longDeadline)).rejects.toThrow('malformed');
});

test('the owner’s token is not passed on', async () => {
  const { output } = await shell('echo "[$ZESCOPE_TOKEN$OTHER]"', { ZESCOPE_TOKEN: 'secret', OTHER: 'kept' }).exited;
  expect(output).toBe('[kept]\n');
});

import { PassThrough } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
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

/** A child that sends one message, and then waits. */
function sending(message, onEvent?) {
  const wire = new PassThrough();
  writeFrame(wire, message);
  const escaped = [...wire.read()].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');
  const command = ['/bin/sh', '-c', `printf '${escaped}' >&3; sleep 1000`];
  const child = new Child({ label: 'The runner', command, env: {}, onEvent });
  onTestFinished(() => child.kill());
  return child.call('run', null, longDeadline);
}

test('a failure of our own handler is not blamed on the child', async () => {
  const ours = new TypeError('ours');
  const handler = () => {
    throw ours;
  };
  await expect(sending({ event: 1 }, handler)).rejects.toBe(ours);
  await expect(sending(7, handler)).rejects.toThrow('malformed');
});

test('a driver’s error keeps its code, whatever its text', async () => {
  const failure = { call: 'zeInit', code: 'ZE_RESULT_ERROR_UNINITIALIZED' };
  await expect(sending({ id: 0, error: { kind: 'environment', message: 'No.', ...failure } })).rejects.toMatchObject(
    failure,
  );
});

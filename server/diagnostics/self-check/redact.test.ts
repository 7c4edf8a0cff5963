import { expect, test } from 'vitest';
import { ZescopeError } from '../../../shared/base/errors.ts';
import { outcomeOfFailure } from './experiment.ts';
import { kernel } from './experiments/kernel.ts';
import { redacted } from './redact.ts';

const secrets = {
  numbers: ['0x5c3e11a2', 'LQ(4)21'],
  names: ['ada', 'gpu-7.lab.example', 'gpu-7', 'holds'],
  folders: ['/usr/home/Ada Lovelace', '/srv'],
};

test.each([
  ['card 0X5C3E11A2, board LQ(4)21.', 'card [serial], board [serial].'],
  ['ada@gpu-7.lab.example and GPU-7', '[name]@[name] and [name]'],
  ['cannot open /usr/home/Ada Lovelace/bin/ocloc: no', 'cannot open [path]: no'],
  ['in /srv, not in /srv2', 'in [path], not in /srv2'],
  ['"/home/eve/x.cl", ~/y and /tmp/zescope-job-x/k.cl:3:1', '"[path]", [path] and [path]:3:1'],
  ['/usr/lib/../../home/eve/lib.so', '/usr/lib/../..[path]'],
  ['/opt/acme/lib/libze.so and file:///mnt/eve/a', '[path] and file://[path]'],
  ['id 00000000-0000-0003-0000-000856A08086', 'id [uuid]'],
])('%s is redacted', (text, expected) => {
  expect(redacted({ deep: [text] }, secrets)).toEqual({ deep: [expected] });
});

test.each(['the adapter reads 5 GB/s of read/write traffic', 'join /dev/dri/renderD128', '/usr/lib/libigdmd.so.1'])(
  '%s stays',
  (text) => expect(redacted(text, secrets)).toBe(text),
);

test('a verdict is not taken for the name of a user', () => {
  expect(redacted({ verdict: 'holds' }, secrets)).toEqual({ verdict: 'holds' });
});

test('a conflict does not name who holds the counters', () => {
  const conflict = new ZescopeError('conflict', 'The counters are held by grace for a thesis.');
  const outcome = outcomeOfFailure(kernel.assumptions[0], conflict);
  expect(outcome.verdict).toBe('not-checked');
  expect(JSON.stringify(outcome)).not.toMatch(/grace|thesis/);
});

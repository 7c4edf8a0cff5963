import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../testing/app.ts';
import { whyRefused } from './refusal.ts';

function explained(said, settings, bwrap = '/usr/bin/bwrap') {
  const root = temporaryFolder();
  for (const [name, value] of Object.entries(settings)) {
    const file = path.join(root, 'proc/sys', ...name.split('.'));
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, `${value}\n`);
  }
  const { message, fix } = whyRefused(said, bwrap, root);
  return `${message} ${fix}`;
}

const UBUNTU = { 'kernel.apparmor_restrict_unprivileged_userns': 1 };
const UID_MAP = 'bwrap: setting up uid map: Permission denied';

test.each([
  [UID_MAP, UBUNTU, /^AppArmor.*apparmor_parser -r [^ ]*`\.$/],
  ['bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted', UBUNTU, /^AppArmor/],
  [UID_MAP, { 'kernel.apparmor_restrict_unprivileged_userns': 0 }, /^Bubblewrap cannot start/],
  ['bwrap: Creating new namespace failed: Operation not permitted', UBUNTU, /seccomp=unconfined/],
  ['bwrap: Unknown option --size', UBUNTU, /older than 0.7/],
  ['bwrap: Creating new namespace failed: No space left on device', { 'user.max_user_namespaces': 0 }, /sysctl user/],
  ['bwrap: No permissions to create new namespace', { 'kernel.unprivileged_userns_clone': 0 }, /userns_clone=1/],
])('"%s" with %o is traced to its cause', (said, settings, cause) => {
  expect(explained(said, settings)).toMatch(cause);
});

test('the profile that the fix names is there, and a bubblewrap that it would not cover is pointed out', () => {
  const text = explained(UID_MAP, UBUNTU, '/opt/conda/bin/bwrap');
  expect(existsSync(/cp '(.*)'/.exec(text)[1])).toBe(true);
  expect(text).toContain('before /opt/conda/bin/bwrap');
});

// On a small tmpfs that only the server's mount namespace has. The test reaches it through /proc.
import { spawn } from 'node:child_process';
import { appendFileSync, copyFileSync, mkdirSync, rmSync, statfsSync } from 'node:fs';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { deleteRecording, eraseRecording, listTrash } from '../../shared/api/recordings.ts';
import { listUsers, removeUser, revokeCredential, setRole } from '../../shared/api/team.ts';
import { makeAwkwardRecording } from '../recordings/testing/made.ts';
import { addMember } from '../team/testing/members.ts';
import { programPath } from '../system/paths.ts';
import { temporaryFolder } from '../testing/app.ts';
import { testEnv } from '../testing/environment.ts';
import { whenServing } from '../testing/serve.ts';

/** Serves until it is stopped, and then runs `afterwards`, with the disk filled again. */
async function serveOnSmallDisk(afterwards = 'true') {
  const dataDir = temporaryFolder();
  const script = `zescope() { "${process.execPath}" "${programPath('cli')}" "$@"; }
    "${process.execPath}" "${programPath('cli')}" serve --port 0 --json &
    echo "server $!" >&2; wait; cat /dev/zero >> "${dataDir}/filler" 2> /dev/null; ${afterwards}`;
  const disk = ['--die-with-parent', '--dev-bind', '/', '/', '--size', String(8 * 2 ** 20), '--tmpfs', dataDir];
  const child = spawn('bwrap', [...disk, 'sh', '-c', script], { env: { ...testEnv, ZESCOPE_DATA_DIR: dataDir } });
  const pid = once(createInterface(child.stderr), 'line').then(([line]) => Number(line.split(' ')[1]));
  const server = await whenServing(
    child,
    (signal) => void pid.then((id) => child.exitCode ?? process.kill(id, signal)),
  );
  onTestFinished(() => server.stop());
  const folder = `/proc/${await pid}/root${dataDir}`;
  function fill() {
    expect(() => appendFileSync(`${folder}/filler`, Buffer.alloc(8 * 2 ** 20))).toThrow('ENOSPC');
    expect(statfsSync(folder).bavail).toBe(0);
  }
  return { server, child, folder, fill };
}

test('on a full disk an admin takes access away, even if no block can be freed', async () => {
  const { server, folder, fill } = await serveOnSmallDisk();
  const members = [];
  for (let at = 0; at < 30; at++) members.push(await addMember(server, `user${at}`, 'admin'));
  rmSync(`${folder}/reserve`);
  fill();
  await server.api.call(revokeCredential, { id: members[0].tokenId });
  await server.api.call(setRole, { name: 'user1', role: 'viewer' });
  for (let at = 2; at < 30; at++) await server.api.call(removeUser, { name: `user${at}` });
  expect((await server.api.call(listUsers, {})).users).toMatchObject([
    { name: 'user0', credentials: [] },
    { name: 'user1', role: 'viewer' },
  ]);
  await expect(members[2].api.call(listUsers, {})).rejects.toMatchObject({ kind: 'unauthenticated' });
});

test('on a full disk a command removes a user while no server runs', async () => {
  const { server, child } = await serveOnSmallDisk('zescope users remove gone && zescope users list');
  await addMember(server, 'gone', 'admin');
  let output = '';
  child.stdout.on('data', (text) => (output += text));
  await Promise.all([once(child, 'close'), server.stop()]);
  expect(output, server.log()).toBe('Removed gone.\nThere is only the owner.\n');
});

test('on a full disk a recording can be removed and erased, which frees its space', async () => {
  const { server, folder, fill } = await serveOnSmallDisk();
  const id = 'large';
  mkdirSync(`${folder}/recordings`, { recursive: true });
  copyFileSync(await makeAwkwardRecording(), `${folder}/recordings/${id}.zescope`);
  fill();
  await server.api.call(deleteRecording, { id });
  const [{ bytes }] = (await server.api.call(listTrash, {})).recordings;
  await server.api.call(eraseRecording, { id });
  const { bavail, bsize } = statfsSync(folder);
  expect(bavail * bsize).toBeGreaterThan(bytes / 2);
});

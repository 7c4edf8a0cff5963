// @vitest-environment happy-dom
import { flushSync, mount, unmount } from 'svelte';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { runCommandForKey } from '../../core/commands.svelte.ts';
import { router } from '../../core/router.svelte.ts';
import { session } from '../../core/session.svelte.ts';
import { toasts } from '../../ui/toasts.svelte.ts';
import Library from './Library.svelte';
import NotesTab from './NotesTab.svelte';
import RecordControl from './RecordControl.svelte';

const server = vi.hoisted(() => ({ calls: [], recordings: [], active: [] }));
vi.mock('../../core/connection.svelte.ts', () => ({ connection: { state: 'open' } }));
vi.mock('../../core/state.ts', () => ({ topic: () => ({ revision: 0, active: server.active }) }));
vi.mock('../../core/api.ts', () => ({
  api: {
    call({ method, path }, input) {
      server.calls.push([`${method} ${path}`, input]);
      return Promise.resolve({ recordings: server.recordings, unreadable: [] });
    },
  },
}));

const recording = (name, owner, bytes) => ({
  ...{ id: name, name, owner, bytes, kind: 'live', state: 'complete' },
  ...{ createdMs: 0, durationNs: 1, devices: [], provenance: [] },
});
const buttons = (label) => [...document.querySelectorAll(`button[aria-label^="${label}"]`)];
const buttonSaying = (text) => [...document.querySelectorAll('button')].find((one) => one.textContent.includes(text));
const rows = () => [...document.querySelectorAll('tbody a')].map((link) => link.textContent);

let shown;
function show(component, user, props = {}) {
  session.info = { user };
  shown = mount(component, { target: document.body, props });
  flushSync();
}
beforeEach(() => {
  Object.assign(server, {
    calls: [],
    active: [],
    recordings: [recording('Hers', 'ada', 1), recording('His', 'bob', 2)],
  });
  router.go('#/recordings');
});
afterEach(() => unmount(shown));

test.for([
  ['runner', [false, true]],
  ['admin', [false, false]],
  ['viewer', [true, true]],
])('the library shows owners, and offers a %s only what the server allows', async ([role, disabled]) => {
  show(Library, { name: 'ada', role });
  await expect.poll(rows).toEqual(['Hers', 'His']);
  expect([...document.querySelectorAll('tbody tr')].map((row) => row.children[3].textContent)).toEqual(['ada', 'bob']);
  for (const action of ['Rename', 'Delete']) expect(buttons(action).map((one) => one.disabled)).toEqual(disabled);
});

test('the library’s order is in the address', async () => {
  show(Library, { name: 'ada', role: 'runner' });
  await expect.poll(rows).toEqual(['Hers', 'His']);
  buttonSaying('Size').click();
  const link = new URL(router.link).hash;
  router.go('#/recordings');
  await expect.poll(rows).toEqual(['Hers', 'His']);
  router.go(link);
  await expect.poll(rows).toEqual(['His', 'Hers']);
});

test('a runner can delete only their own notes, and Undo restores the note and makes no new one', async () => {
  const notes = ['bob', 'ada'].map((author, id) => ({ id, author, text: 'Odd', startNs: 0, endNs: 1 }));
  show(NotesTab, { name: 'ada', role: 'runner' }, { id: 'Hers', notes });
  expect(buttons('Delete')).toHaveLength(1);
  buttons('Delete')[0].click();
  await expect.poll(() => toasts.shown.at(-1)?.action).toBeDefined();
  await toasts.shown.at(-1).action.run();
  expect(server.calls.at(-1)).toEqual(['POST /recordings/:id/notes/:note/restore', { id: 'Hers', note: 1 }]);
});

test.for([
  ['a colleague’s recording', { owner: 'bob', followsLive: true }, ['POST /recordings', {}]],
  ['the user’s own command', { owner: 'ada', followsLive: false }, ['POST /recordings', {}]],
  ['the user’s own recording', { owner: 'ada', followsLive: true }, ['POST /recordings/:id/stop', { id: 'busy' }]],
])('an admin’s R during %s', ([, recording, call]) => {
  server.active = [{ id: 'busy', name: 'Busy', startedMs: 0, ...recording }];
  show(RecordControl, { name: 'ada', role: 'admin' }, { selection: null });
  runCommandForKey(new KeyboardEvent('keydown', { key: 'r', code: 'KeyR' }));
  expect(server.calls).toMatchObject([call]);
});

import { expect, test } from 'vitest';
import { suspectsIn } from '../../../shared/threads/reordering.ts';
import { OWNER } from '../../app/users.ts';
import { testApp } from '../../testing/app.ts';
import { mayWaitForOthers, reordered } from '../probes/reorder.ts';
import { launchOf, run } from '../testing/launches.ts';
import { LoadedLaunch } from './loaded-launch.ts';
import { measure } from './measure.ts';
import { tryOtherOrders } from './other-orders.ts';
import { withDevice } from './session.ts';

test('ids wrap around along each axis', async () => {
  const source = `kernel void k(global int* a) { a[zescope_turn()] = 100 * get_global_id(1) + 10 * get_global_id(0) + get_group_id(0); }`;
  const turn = 'int zescope_turn(void) { return get_global_id(0) + 6 * get_global_id(1); }\n';
  const given = launchOf(turn + reordered(source, [1, 1]), {
    global: '6,2',
    local: '2,1',
    args: { a: 12 },
    expected: { a: '@a.bin' },
    data: { 'a.bin': new Uint8Array(Int32Array.of(121, 131, 142, 152, 100, 110, 21, 31, 42, 52, 0, 10).buffer) },
  });
  expect((await run(testApp().api, given, { probes: false })).expected.verdict).toBe('identical');
});

test('slowness that follows the id is told from slowness that follows the turn', async () => {
  const source = `kernel void k(global ulong* t) { t[get_group_id(0)] = get_group_id(0) == 3 || TURN == 9 ? 50000 : 10000; }`;
  const context = { user: OWNER, purpose: 'a test', signal: new AbortController().signal, report() {} };
  const { app } = testApp();
  await withDevice(app, { device: 'cpu', timeoutSeconds: 120 }, context, async (session) => {
    const launch = launchOf(source, {
      global: 16,
      local: 1,
      args: { t: 16 },
      timing: 't:cycles',
      defines: { TURN: 0 },
    });
    const prepared = await session.prepare(launch);
    // The device's compiler gives the hardware's own id for this, whatever the order.
    const plain = source.replace('TURN', 'turn(0)').replace(/^/, 'size_t turn(uint) __asm__("_Z12get_group_idj");\n');
    const loaded = await LoadedLaunch.load(session, { ...prepared, plain });
    const measured = await measure(loaded, { warmup: 1, repeats: 1 });
    expect(suspectsIn(measured.tables, 16).suspects).toEqual([3, 9]);
    expect(await tryOtherOrders(app, loaded, measured, [16])).toEqual({ orders: 3, stillSlow: [3] });
  });
});

test.each([
  ['while ( atomic_add ( flag , 0 ) < group ) ;', true],
  ['volatile global int * flag ; for ( ; ! * flag ; ) ;', true],
  ['for ( i = 0 ; i < n ; i + + ) atomic_inc ( bins + i ) ;', false],
  ['while ( n - - ) x = x * x ;', false],
])('"%s" may wait for another work-group: %s', (code, waits) => expect(mayWaitForOthers(code.split(' '))).toBe(waits));

import { expect, test } from 'vitest';
import { NO_TICKET } from '../../../shared/threads/table.ts';
import { occupancyLimit } from '../../../shared/threads/occupancy.ts';
import { timingOf } from '../../../shared/threads/timing.ts';
import { testSimulator } from '../../devices/simulator/testing/test-simulator.ts';
import { testApp } from '../../testing/app.ts';
import { launchOf, run } from '../testing/launches.ts';

const GROUPS = 2 ** 15;

test('a million threads get one record for each work-group, and a sample of those a ticket', async () => {
  const { model, env } = testSimulator('arc');
  const text = `__attribute__((intel_reqd_sub_group_size(8))) kernel void k(global int* a) {
    if (get_local_id(0) > 0) return;
    a[get_group_id(0)] += 2;
  }`;
  const launch = launchOf(text, { global: GROUPS * 256, local: 256, args: { a: `${GROUPS}:1` } });
  const { api } = testApp({ simulate: model, env });
  const { probe, context, threads, tables, buffers, findings } = await run(api, launch, { device: 0, repeats: 1 });

  expect(buffers.a.sum).toBe(3 * GROUPS);
  expect(probe).toMatchObject({ form: expect.stringMatching(/^group-/), outputs: { verdict: 'identical' } });
  expect(context.record).toBe('work-group');
  expect(threads).toMatchObject({ count: GROUPS, invalid: 0 });
  expect(findings.map(({ kind }) => kind)).not.toContain('idle-cores');
  const [table] = tables;
  expect(table.group!.every((group, at) => group === at)).toBe(true);
  const tickets = table.endTicket!.filter((ticket) => ticket !== NO_TICKET).sort();
  expect(tickets.every((ticket, at) => ticket === at)).toBe(true);
  expect(tickets.length / (2048 + (GROUPS - 2048) / 64)).toBeCloseTo(1, 1);
  // An Arc A770 has 32 Xe-cores of 128 threads, and a work-group takes 32.
  expect(occupancyLimit(timingOf(table, context))?.threads).toBe(128);
}, 120_000);

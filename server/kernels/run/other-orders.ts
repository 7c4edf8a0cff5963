import { ZescopeError } from '../../../shared/base/errors.ts';
import { product } from '../../../shared/base/numbers.ts';
import type { LaunchContext } from '../../../shared/threads/context.ts';
import { otherShifts, quickestIn, type Order } from '../../../shared/threads/reordering.ts';
import type { ThreadTable } from '../../../shared/threads/table.ts';
import type { App } from '../../app/app.ts';
import { taskRunner } from '../../app/task-runner.ts';
import { reordered } from '../probes/reorder.ts';
import { stillSlowTask, suspectsTask } from './analysis-task.ts';
import { buildProbed } from './choose-probes.ts';
import type { LoadedLaunch } from './loaded-launch.ts';
import { readTable } from './collectors.ts';
import type { Measured } from './measure.ts';

const LAUNCHES = 3;

/** For each order, every work-group's quickest time. */
async function runInOrders(
  loaded: LoadedLaunch,
  formName: string | undefined,
  orders: number[][],
  count: number,
): Promise<Float64Array[]> {
  const { session, prepared } = loaded;
  const { probed, plain, regions } = prepared;
  const used = probed.find(({ form }) => form.name === formName)?.form;
  // A form that reads the ids from PTX's registers would miss the shift, and shares would take many more launches.
  const usable = probed.filter(({ form }) => !form.reread && !form.inShares && form.perGroup === used?.perGroup);
  const source = usable.find(({ form }) => form.name === formName) ?? usable.findLast(({ form }) => form.held);
  const ownTimes: Float64Array[] = [];
  for (const [order, shifts] of orders.entries()) {
    const text = reordered(source?.text ?? plain, shifts);
    const kernel = await (source ? buildProbed(loaded, { form: source.form, text }) : loaded.build(text));
    const ownTables: ThreadTable[] = [];
    for (let launch = 0; launch < LAUNCHES; launch++) {
      const ns = await loaded.time(kernel);
      if (source) await session.call('noteGroupCycles', { order, regions: regions.length, groups: count });
      else ownTables.push(await readTable(loaded, ns));
    }
    if (!source) ownTimes.push(quickestIn(ownTables, count));
  }
  return source ? session.call('takeGroupCycles', null) : ownTimes;
}

/**
 * If some work-groups were slow in every launch, runs them in other orders to see which stay so. That may end the
 * runner, so it waits for `runnerIsFree`.
 */
export async function tryOtherOrders(
  app: App,
  loaded: LoadedLaunch,
  { tables, probe }: Pick<Measured, 'tables' | 'probe'>,
  grid: number[],
  runnerIsFree?: Promise<unknown>,
): Promise<LaunchContext['reordering']> {
  const [tasks, job] = [app.get(taskRunner), loaded.session.context];
  const [{ group: named, start: records }] = tables;
  const count = named ? product(grid) : records.length;
  const timed = tables.map(({ start, end, group }) => ({ start, end, group }));
  const usual = await tasks.compute(suspectsTask, [timed, count], job);
  if (!usual) return undefined;
  if (loaded.prepared.keepsOrder)
    return { untried: 'its work-groups may wait for each other, so no other order was tried' };
  await runnerIsFree;
  const orders: Order[] = [{ shifts: grid.map(() => 0), cycles: usual.cycles }];
  try {
    const others = otherShifts(grid);
    const times = await runInOrders(loaded, probe?.form, others, count);
    orders.push(...others.map((shifts, at) => ({ shifts, cycles: times[at] })));
  } catch (error) {
    if (!(error instanceof ZescopeError) || error.kind === 'cancelled') throw error;
    return { untried: 'the kernel did not run with its work-groups in another order' };
  }
  const stillSlow = await tasks.compute(stillSlowTask, [usual.suspects, named && grid, orders], job);
  return { orders: orders.length - 1, stillSlow };
}

import { ZescopeError } from '../../../shared/base/errors.ts';
import { product } from '../../../shared/base/numbers.ts';
import type { LaunchContext } from '../../../shared/threads/context.ts';
import { keepQuickest, otherShifts, quickestIn, type Order } from '../../../shared/threads/reordering.ts';
import type { App } from '../../app/app.ts';
import { taskRunner } from '../../app/task-runner.ts';
import { reordered } from '../probes/reorder.ts';
import { stillSlowTask, suspectsTask } from './analysis-task.ts';
import { buildProbed } from './choose-probes.ts';
import type { LoadedLaunch } from './loaded-launch.ts';
import { readTable } from './collectors.ts';
import type { Measured } from './measure.ts';

const LAUNCHES = 3;

async function runInOrder(
  loaded: LoadedLaunch,
  formName: string | undefined,
  shifts: number[],
  count: number,
): Promise<Order> {
  const { probed, plain, regions } = loaded.prepared;
  const used = probed.find(({ form }) => form.name === formName)?.form;
  // A form that reads the ids from PTX's registers would miss the shift, and shares would take many more launches.
  const usable = probed.filter(({ form }) => !form.reread && !form.inShares && form.perGroup === used?.perGroup);
  const source = usable.find(({ form }) => form.name === formName) ?? usable.findLast(({ form }) => form.held);
  const text = reordered(source?.text ?? plain, shifts);
  const kernel = await (source ? buildProbed(loaded, { form: source.form, text }) : loaded.build(text));
  const cycles = new Float64Array(count).fill(Infinity);
  for (let launch = 0; launch < LAUNCHES; launch++) {
    const ns = await loaded.time(kernel);
    const latest = source
      ? await loaded.session.call('readGroupCycles', { regions: regions.length, groups: count })
      : quickestIn([await readTable(loaded, ns)], count);
    keepQuickest(cycles, latest);
  }
  return { shifts, cycles };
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
    for (const shifts of otherShifts(grid)) orders.push(await runInOrder(loaded, probe?.form, shifts, count));
  } catch (error) {
    if (!(error instanceof ZescopeError) || error.kind === 'cancelled') throw error;
    return { untried: 'the kernel did not run with its work-groups in another order' };
  }
  const stillSlow = await tasks.compute(stillSlowTask, [usual.suspects, named && grid, orders], job);
  return { orders: orders.length - 1, stillSlow };
}

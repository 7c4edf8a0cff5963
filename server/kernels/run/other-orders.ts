import { ZescopeError } from '../../../shared/base/errors.ts';
import type { LaunchContext } from '../../../shared/threads/context.ts';
import { otherShifts, slowInEveryOrder, type Order } from '../../../shared/threads/reordering.ts';
import { reordered } from '../probes/reorder.ts';
import { buildProbed } from './choose-probes.ts';
import type { LoadedLaunch } from './loaded-launch.ts';
import { readTable } from './collectors.ts';
import type { Measured } from './measure.ts';

const LAUNCHES = 3;

async function runInOrder(loaded: LoadedLaunch, formName: string | undefined, shifts: number[]): Promise<Order> {
  const { probed, plain } = loaded.prepared;
  const used = probed.find(({ form }) => form.name === formName)?.form;
  // A form that reads the ids from PTX's registers would miss the shift, and shares would take many more launches.
  const usable = probed.filter(({ form }) => !form.reread && !form.inShares && form.perGroup === used?.perGroup);
  const source = usable.find(({ form }) => form.name === formName) ?? usable.findLast(({ form }) => form.held);
  const text = reordered(source?.text ?? plain, shifts);
  const kernel = await (source ? buildProbed(loaded, { form: source.form, text }) : loaded.build(text));
  const order: Order = { shifts, tables: [] };
  while (order.tables.length < LAUNCHES)
    order.tables.push(await readTable(loaded, await loaded.time(kernel), source?.form));
  return order;
}

/** Runs the launch with its work-groups in other orders, to see which of the suspects stay slow. */
export async function tryOtherOrders(
  loaded: LoadedLaunch,
  { tables, probe }: Measured,
  grid: number[],
  suspects: number[],
): Promise<LaunchContext['reordering']> {
  if (loaded.prepared.keepsOrder)
    return { untried: 'its work-groups may wait for each other, so no other order was tried' };
  const orders: Order[] = [{ shifts: grid.map(() => 0), tables }];
  try {
    for (const shifts of otherShifts(grid)) orders.push(await runInOrder(loaded, probe?.form, shifts));
  } catch (error) {
    if (!(error instanceof ZescopeError) || error.kind === 'cancelled') throw error;
    return { untried: 'the kernel did not run with its work-groups in another order' };
  }
  return { orders: orders.length - 1, stillSlow: slowInEveryOrder(suspects, grid, orders) };
}

import { ZescopeError } from '../../../shared/base/errors.ts';
import type { LaunchContext } from '../../../shared/threads/context.ts';
import { slowInEveryOrder, type Order } from '../../../shared/threads/reordering.ts';
import { reordered } from '../probes/reorder.ts';
import { buildProbed } from './choose-probes.ts';
import type { LoadedLaunch } from './loaded-launch.ts';
import { readTable, type Measured } from './measure.ts';

/** How far along each axis the ids start. Shifting them keeps neighbours together, and so their use of the caches. */
const SHIFTS = [0.5, 0.19, 0.69];
const LAUNCHES = 3;

async function runInOrder(loaded: LoadedLaunch, formName: string | undefined, shifts: number[]): Promise<Order> {
  const { probed, plain } = loaded.prepared;
  // A form that reads the ids from PTX's registers would miss the shift.
  const source =
    probed.find(({ form }) => form.name === formName && !form.reread) ?? probed.findLast(({ form }) => !form.reread);
  const text = reordered(source?.text ?? plain, shifts);
  const kernel = await (source ? buildProbed(loaded, text) : loaded.build(text));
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
    for (const fraction of SHIFTS)
      orders.push(
        await runInOrder(
          loaded,
          probe?.form,
          grid.map((size) => Math.round(size * fraction) % size),
        ),
      );
  } catch (error) {
    if (!(error instanceof ZescopeError) || error.kind === 'cancelled') throw error;
    return { untried: 'the kernel did not run with its work-groups in another order' };
  }
  return { orders: SHIFTS.length, stillSlow: slowInEveryOrder(suspects, grid, orders) };
}

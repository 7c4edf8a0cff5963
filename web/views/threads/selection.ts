import * as z from 'zod';
import type { Finding } from '../../../shared/threads/finding.ts';
import { maskOf } from '../../../shared/threads/groups.ts';
import type { ThreadModel } from '../../../shared/threads/model.ts';
import { masked } from '../../../shared/threads/order.ts';
import type { Interval } from '../../ui/canvas/interval.ts';
import { mapShape } from './heat-map.ts';

const pair = z.tuple([z.number(), z.number()]);

/** Which records the user chose, in the terms of the view they chose them in. It is small enough for a URL. */
export const choice = z.union([
  z.object({ finding: z.string() }),
  z.object({ record: z.int() }),
  z.object({ group: z.int() }),
  z.object({ core: z.int() }),
  z.object({ region: z.int() }),
  z.object({ cycles: pair }),
  /** Cells of the heat map. Both ranges include their ends. */
  z.object({ columns: pair, rows: pair }),
]);
export type Choice = z.infer<typeof choice>;

export interface Selection {
  /** Ascending. */
  records: Uint32Array;
  /** For every record of the table, 1 if it is selected. */
  mask: Uint8Array;
}

type Test = (record: number) => boolean;

/** The chosen records that were running at some time in `during`. Null when neither narrows anything. */
export function select(model: ThreadModel, chosen?: Choice, during?: Interval | null): Selection | null {
  const { start, end, valid } = model;
  const isChosen = chosen && testFor(chosen, model);
  if (!isChosen && !during) return null;
  const [from, to] = [during?.start ?? -Infinity, during?.end ?? Infinity];
  const mask = new Uint8Array(start.length);
  // An invalid record's times are NaN, so it is never in range.
  for (let i = 0; i < mask.length; i++) if (start[i] < to && end[i] > from && (!isChosen || isChosen(i))) mask[i] = 1;
  return { records: masked(valid, mask), mask };
}

const within = (value: number, bounds: [number, number]): boolean => value >= bounds[0] && value <= bounds[1];

function testFor(chosen: Choice, model: ThreadModel): Test | undefined {
  const { table, groupOf, findings } = model;
  if ('finding' in chosen)
    return findingTest(
      findings.find(({ kind }) => kind === chosen.finding),
      model,
    );
  if ('record' in chosen) return (i) => i === chosen.record;
  if ('group' in chosen) return (i) => groupOf[i] === chosen.group;
  if ('core' in chosen) return (i) => table.core?.[i] === chosen.core;
  if ('region' in chosen) return (i) => (table.regions?.[chosen.region]?.count[i] ?? 0) > 0;
  if ('cycles' in chosen) return (i) => within(model.cycles[i], chosen.cycles);
  const { columns } = mapShape(model);
  return (i) => within(groupOf[i] % columns, chosen.columns) && within(Math.floor(groupOf[i] / columns), chosen.rows);
}

function findingTest(finding: Finding | undefined, { table, groupOf }: ThreadModel): Test | undefined {
  const [ids, column] = finding?.groups.length ? [finding.groups, groupOf] : [finding?.cores, table.core];
  if (!column || !ids?.length) return undefined;
  const mask = maskOf(column, ids);
  return (i) => mask[i] === 1;
}

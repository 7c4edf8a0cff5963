import * as z from 'zod';
import type { Finding } from '../../shared/threads/finding.ts';
import type { Interval } from '../canvas/interval.ts';
import { mapShape } from './heat-map.ts';
import type { ThreadModel } from './model.ts';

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
export function select(
  model: ThreadModel,
  findings: Finding[],
  chosen?: Choice,
  during?: Interval | null,
): Selection | null {
  const { start, end } = model;
  const isChosen = chosen && testFor(chosen, model, findings);
  if (!isChosen && !during) return null;
  const records = model.valid.filter(
    (i) => (!during || (start[i] < during.end && end[i] > during.start)) && (!isChosen || isChosen(i)),
  );
  const mask = new Uint8Array(start.length);
  for (const i of records) mask[i] = 1;
  return { records, mask };
}

const within = (value: number, [least, most]: [number, number]): boolean => value >= least && value <= most;

function testFor(chosen: Choice, model: ThreadModel, findings: Finding[]): Test | undefined {
  const { table, groupOf } = model;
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
  const wanted = new Set(ids);
  return column && wanted.size > 0 ? (i) => wanted.has(column[i]) : undefined;
}

// Where a kernel that times itself puts its records.
import type { Parameter } from '../../../shared/kernels/signature.ts';
import { badInput } from '../problem.ts';
import type { BufferPlan } from './buffers.ts';
import { leavesOf, type Leaf } from './scalars.ts';

/** What a field means, by its name in lower case without underscores. */
const MEANINGS = {
  start: /^(t|time|cycles?)?(start|begin)(time|cycles?|ticks?|clock)?$|^t0$/,
  end: /^(t|time|cycles?)?(end|stop)(time|cycles?|ticks?|clock)?$|^t1$/,
  cycles: /^(cycles|duration|elapsed|ticks)$/,
  slice: /^(slice(id)?|sid)$/,
  dualSubslice: /^(dualsubslice|dss)(id)?$/,
  subslice: /^(subslice|ss)(id)?$/,
  core: /^(core|eu|sm|xve|cpu)(id)?$/,
  slot: /^(slot|euthread|thread|warp)(id)?$/,
  hardwareThread: /^(hw|hardware)(thread|t)?(id)?$/,
  group: /^(group|workgroup|wg)(id)?$/,
  ticket: /^ticket$/,
  lanes: /^(active)?lanes$/,
  mask: /^(active)?(channel|lane)?mask$/,
};
export type Meaning = keyof typeof MEANINGS;

export interface Field extends Leaf {
  buffer: string;
  /** From one record to the next, in bytes. */
  stride: number;
}

export interface TimingPlan {
  /** As it was given. */
  layout: string;
  buffers: string[];
  /** Of records. */
  count: number;
  fields: Partial<Record<Meaning, Field>>;
}

export const TIMING_FORMS =
  'Name a buffer of structs with start and end members, or say what plain buffers hold: ' +
  't:cycles for durations, t:start,end for pairs, or t0:start,t1:end for two buffers.';

export function meaningOf(name: string): Meaning | undefined {
  const plain = name.toLowerCase().replace(/^.*\.|_/g, '');
  return (Object.keys(MEANINGS) as Meaning[]).find((meaning) => MEANINGS[meaning].test(plain));
}

function hasTimes(leaves: Leaf[]): boolean {
  const meanings = leaves.map(({ path }) => meaningOf(path));
  return (meanings.includes('start') && meanings.includes('end')) || meanings.includes('cycles');
}

export const structOfRecords = (buffers: Parameter[]): string | undefined =>
  buffers.find(({ type }) => type.kind === 'struct' && hasTimes(leavesOf(type)))?.name;

/** With no names, a struct's fields are its members, and a plain buffer is the field of its own name. */
function fieldsIn({ name, type, count }: BufferPlan, given?: string[]): { fields: Field[]; count: number } {
  const leaves = leavesOf(type);
  const names = given ?? leaves.map(({ path }) => path || name);
  const elements = Math.ceil(names.length / leaves.length);
  if (count % elements !== 0)
    throw badInput(`the ${count} elements of ${name} do not make whole records of ${elements}.`);
  const fields = names.map((path, at) => {
    const leaf = leaves[at % leaves.length];
    const offset = leaf.offset + Math.floor(at / leaves.length) * type.size;
    return { ...leaf, path, offset, buffer: name, stride: elements * type.size };
  });
  return { fields, count: count / elements };
}

/** Reads one or more of `BUFFER` and `BUFFER:FIELD,…`, with commas between. A field whose name means nothing is skipped. */
export function planTiming(layout: string, all: BufferPlan[]): TimingPlan {
  const parts: { name: string; names?: string[] }[] = [];
  for (const item of layout.split(',')) {
    const [name, ...field] = item.split(':').map((word) => word.trim());
    const open = field.length === 0 && parts.at(-1)?.names;
    if (open) open.push(name);
    else parts.push({ name, names: field.length > 0 ? field : undefined });
  }
  const planned = parts.map(({ name, names }) => {
    const buffer = all.find((candidate) => candidate.name === name);
    if (buffer) return fieldsIn(buffer, names);
    throw badInput(`there is no buffer "${name}".`, `The buffers are ${all.map((other) => other.name).join(', ')}.`);
  });
  const [buffers, fields] = [parts.map(({ name }) => name), planned.flatMap((part) => part.fields)];
  if (!hasTimes(fields))
    throw badInput(
      `the records of ${buffers.join(' and ')} have neither a start and an end, nor cycles.`,
      TIMING_FORMS,
    );
  const meant = fields.toReversed().flatMap((field) => (meaningOf(field.path) ? [[meaningOf(field.path), field]] : []));
  const count = Math.min(...planned.map((part) => part.count));
  return { layout, buffers, count, fields: Object.fromEntries(meant) as TimingPlan['fields'] };
}

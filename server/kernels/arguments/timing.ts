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
  slice: /^slice(id)?$/,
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

export interface TimingPlan {
  buffer: string;
  recordBytes: number;
  fields: Partial<Record<Meaning, Leaf>>;
}

const FORMS =
  'Give a buffer of structs with start and end members, or name a plain array’s fields: t:start,end or t:cycles.';

function meaningOf(name: string): Meaning | undefined {
  const plain = name.toLowerCase().replace(/^.*\.|_/g, '');
  return (Object.keys(MEANINGS) as Meaning[]).find((meaning) => MEANINGS[meaning].test(plain));
}

function fieldsOf(leaves: Leaf[]): TimingPlan['fields'] {
  return Object.fromEntries(
    leaves.toReversed().flatMap((leaf) => (meaningOf(leaf.path) ? [[meaningOf(leaf.path), leaf]] : [])),
  ) as TimingPlan['fields'];
}

const hasTimes = ({ start, end, cycles }: TimingPlan['fields']): boolean => Boolean((start && end) || cycles);

export function suggestTiming(parameters: Parameter[]): string | undefined {
  const written = parameters.filter(({ kind, readOnly }) => kind === 'buffer' && !readOnly);
  const records = written.find(({ type }) => type.kind === 'struct' && hasTimes(fieldsOf(leavesOf(type))));
  const plain = written.findLast(({ type }) => 'scalar' in type && type.scalar === 'ulong');
  return records?.name ?? (plain && `${plain.name}:start,end`);
}

/** Reads `BUFFER` or `BUFFER:FIELD,…`. A field whose name means nothing is skipped. */
export function planTiming(text: string, buffers: BufferPlan[]): TimingPlan {
  const [name, list] = text.split(':').map((part) => part.trim());
  const buffer = buffers.find((candidate) => candidate.name === name);
  if (!buffer)
    throw badInput(
      `there is no buffer "${name}".`,
      `The buffers are ${buffers.map((other) => other.name).join(', ')}.`,
    );
  const leaves = leavesOf(buffer.type);
  const names = list?.split(',').map((field) => field.trim()) ?? leaves.map(({ path }) => path);
  const elements = Math.ceil(names.length / leaves.length);
  const named = names.map((path, at) => {
    const leaf = leaves[at % leaves.length];
    return { ...leaf, path, offset: leaf.offset + Math.floor(at / leaves.length) * buffer.type.size };
  });
  const fields = fieldsOf(named);
  if (!hasTimes(fields)) throw badInput(`the records of ${name} have neither a start and an end, nor cycles.`, FORMS);
  if (buffer.count % elements !== 0) {
    throw badInput(`the ${buffer.count} elements of ${name} do not make whole records of ${elements}.`);
  }
  return { buffer: name, recordBytes: elements * buffer.type.size, fields };
}

// Reads from a kernel's code how it stores the cycle counter in plain buffers.
import type { Parameter } from '../../../shared/kernels/signature.ts';
import { meaningOf, structOfRecords } from '../arguments/timing.ts';
import { splitList } from '../arguments/expression.ts';

const COUNTER = 'intel_get_cycle_counter';
/** Of code with a space between its tokens: `name = value`, `*name = value` or `name[index] = value`. */
const ASSIGNMENT = /(?<!\. |-> |- > )\b(\w+) (?:\[ ((?:[^[\]]|\[[^[\]]*\])*) \] )?= (?!=)(?=([^;]*))/g;

interface Store {
  buffer: string;
  index: string;
  isDuration: boolean;
}

function storesOfTimes(code: string, buffers: string[]): Store[] {
  const [readings, durations] = [new Set([COUNTER]), new Set<string>()];
  const stores: Store[] = [];
  for (const [, name, index = '0', rest] of code.matchAll(ASSIGNMENT)) {
    const words = splitList(rest)[0].split(' ');
    const read = words.filter((word) => readings.has(word)).length;
    const isDuration = (read > 1 && words.includes('-')) || words.some((word) => durations.has(word));
    if (!read && !isDuration) continue;
    if (buffers.includes(name)) stores.push({ buffer: name, index, isDuration });
    else (isDuration ? durations : readings).add(name);
  }
  return stores;
}

const follows = (first: string, second: string): boolean =>
  [`${first} + 1`, `1 + ${first}`, first.replace(/\b0$/, '1')].includes(second) && first !== second;

/** As `--timing` takes it. Undefined unless the code leaves no doubt. */
export function suggestTiming(parameters: Parameter[], code: string[]): string | undefined {
  const written = parameters.filter(({ kind, readOnly }) => kind === 'buffer' && !readOnly);
  const records = structOfRecords(written);
  if (records) return records;
  const plain = written.filter(({ type }) => type.kind === 'scalar').map(({ name }) => name);
  const stores = storesOfTimes(code.join(' '), plain);
  if (stores.length === 1 && stores[0].isDuration) return `${stores[0].buffer}:cycles`;
  if (stores.length !== 2 || stores.some(({ isDuration }) => isDuration)) return undefined;
  const isReversed = meaningOf(stores[0].buffer) === 'end' && meaningOf(stores[1].buffer) === 'start';
  const [start, end] = isReversed ? stores.toReversed() : stores;
  if (start.buffer !== end.buffer) return `${start.buffer}:start,${end.buffer}:end`;
  return follows(start.index, end.index) ? `${start.buffer}:start,end` : undefined;
}

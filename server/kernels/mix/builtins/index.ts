import type { Value } from '../machine/graph.ts';
import { Refusal } from '../refusal.ts';
import { atomics } from './atomics.ts';
import { blocks } from './blocks.ts';
import type { Builtin, Call } from './call.ts';
import { conversions } from './conversions.ts';
import { images } from './images.ts';
import { integers } from './integers.ts';
import { math } from './math.ts';
import { matrix } from './matrix.ts';
import { memory } from './memory.ts';
import { subGroups } from './sub-groups.ts';
import { workItems } from './work-items.ts';

const COMMON = [workItems, conversions, memory, atomics, subGroups, blocks, matrix, images].flat();
/** Some names, such as `min`, are in both, and the first argument decides. */
const FOR_FLOATS: Builtin[] = [...COMMON, ...math, ...integers];
const FOR_INTEGERS: Builtin[] = [...COMMON, ...integers, ...math];

/** Roots, exp and the native_ forms are an instruction or two. */
const SLOW_FUNCTION =
  /^(a?(sin|cos|tan)(h|pi)?|atan2|sincos|pow[nr]?|rootn|cbrt|log(10|1p)?|expm1|erfc?|[lt]gamma|fmod|remainder)$/;

const SCALAR_BYTES: Record<string, number> = {
  c: 1,
  a: 1,
  h: 1,
  s: 2,
  t: 2,
  Dh: 2,
  i: 4,
  j: 4,
  f: 4,
  l: 8,
  m: 8,
  d: 8,
};
/** A parameter in the Itanium ABI's mangling, up to its scalar, a reference to an earlier type, or a name's length. */
const PARAMETER = /^(P?)(?:U3AS\d|[rVK]|U7_Atomic)*(?:Dv(\d+)_)?(Dh|S\d?_|\d+|[a-z])/;

/** LLVM's IR has no signs and no types behind pointers, so only the name tells them. */
function demangle(symbol: string): Pick<Call, 'name' | 'unsigned' | 'pointeeBytes'> {
  const [prefix, length] = /^_Z(\d+)/.exec(symbol) ?? [];
  if (!prefix) return { name: symbol.replace(/(\.(v\d+)?[ifp]\d+)+$/, ''), unsigned: [], pointeeBytes: 0 };
  const unsigned: boolean[] = [];
  let pointeeBytes = 0;
  let rest = symbol.slice(prefix.length + Number(length));
  for (let match; (match = PARAMETER.exec(rest));) {
    const [whole, pointer, elements = 1, scalar] = match;
    unsigned.push(scalar[0] === 'S' ? unsigned.at(-1)! : /^[htjm]$/.test(scalar));
    if (pointer) pointeeBytes ||= SCALAR_BYTES[scalar] * (elements === '3' ? 4 : Number(elements));
    rest = rest.slice(whole.length + (Number(scalar) || 0));
  }
  return { name: symbol.slice(prefix.length, prefix.length + Number(length)), unsigned, pointeeBytes };
}

/** Lowers and counts a call of a function that the source does not define. */
export function callBuiltin(symbol: string, given: Omit<Call, 'name' | 'unsigned' | 'pointeeBytes'>): Value[] {
  const call = { ...given, ...demangle(symbol) };
  const builtin = (call.types[0]?.kind === 'float' ? FOR_FLOATS : FOR_INTEGERS).find(({ name }) =>
    name.test(call.name),
  );
  if (!builtin) throw new Refusal(`it calls ${call.name}, which neither the source nor the model defines`);
  const { name, lower, work, counts = 'alu' } = builtin;
  const captured = name.exec(call.name)!.slice(1);
  const { block } = call.graph;
  const results = lower(call, ...captured) ?? [];
  // A barrier ends its block, and the lanes that issued it are those of that block.
  if (counts !== 'free') {
    const values = [...call.args.flat(), ...results];
    const slow = SLOW_FUNCTION.test(call.name) ? { operation: call.name, elements: results.length } : undefined;
    block.issues.push({ kind: counts, line: call.graph.place.line, values, work: work?.(call, ...captured), slow });
  }
  return results;
}

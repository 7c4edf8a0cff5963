// OpenCL C 1.2's atomics, and those of 2.0. Sub-groups run one at a time, so every order and scope holds.
import type { Input, Value } from '../machine/graph.ts';
import { pointerAt, type Builtin, type Call } from './call.ts';

/** Each lane gets its own answer from an atomic, even at one address. */
function atomic(call: Call, arithmetic: string, operand: Input = 0, compared: Input = 0): Value[] {
  const { graph, args, pointeeBytes } = call;
  const detail = graph.addSite('atomic', pointerAt(call, 0), { alignment: pointeeBytes });
  return graph.access('atomic', [args[0][0], operand, compared], 1, {
    arithmetic,
    bits: 8 * pointeeBytes,
    detail,
    varies: true,
  });
}

/** The machine's name for an operator on the type of the call's argument `at`. */
export function combining({ types, unsigned }: Call, operator: string, at: number): string {
  if (types[at].kind === 'float') return `f${operator}`;
  return operator === 'min' || operator === 'max' ? (unsigned[0] ? 'u' : 's') + operator : operator;
}

function compareAndExchange(call: Call): Value[] {
  const { graph, args, pointeeBytes } = call;
  const bits = 8 * pointeeBytes;
  const [expected] = graph.load(pointerAt(call, 1), bits, {});
  const old = atomic(call, 'compare_exchange', args[2][0], expected);
  graph.store(pointerAt(call, 1), bits, old);
  return [graph.op('eq', bits, old[0], expected)];
}

const LOWERINGS: Record<string, Builtin['lower']> = {
  '(?:fetch_)?(add|sub|min|max|and|or|xor)': (call, operator) =>
    atomic(call, combining(call, operator, 1), call.args[1][0]),
  '(inc|dec)': (call, name) => atomic(call, name === 'inc' ? 'add' : 'sub', 1),
  '(?:xchg|exchange|store)': (call) => atomic(call, 'exchange', call.args[1][0]),
  cmpxchg: (call) => atomic(call, 'compare_exchange', call.args[2][0], call.args[1][0]),
  'compare_exchange_(?:strong|weak)': compareAndExchange,
  load: (call) => atomic(call, 'move'),
  init: (call) => call.graph.store(pointerAt(call, 0), call.types[1].bits, call.args[1]),
  flag_test_and_set: (call) => [call.graph.op('ne', 32, atomic(call, 'exchange', 1)[0], 0)],
  flag_clear: (call) => atomic(call, 'exchange', 0),
};

const standard = Object.entries(LOWERINGS).map(([name, lower]): Builtin => ({
  name: new RegExp(`^atom(?:ic)?_${name}(?:_explicit)?$`),
  counts: 'free',
  lower,
}));

export const atomics: Builtin[] = [
  ...standard,
  {
    // Its name is not mangled, and so does not give the size.
    name: /^__builtin_IB_atomic_(add|min|max)_(?:global|local)_f(16|32|64)$/,
    counts: 'free',
    lower: (call, operator, bits) =>
      atomic({ ...call, pointeeBytes: Number(bits) / 8 }, `f${operator}`, call.args[1][0]),
  },
];

import { maskOf, type Graph, type Value } from '../machine/graph.ts';
import { roundingOf, type Builtin, type Call } from './call.ts';

const TO_WHOLE = ['rint', 'trunc', 'ceil', 'floor'];

function saturated(graph: Graph, x: Value, from: number, to: number, fromSigned: boolean, toSigned: boolean): Value {
  const largest = maskOf(to - Number(toSigned));
  const wide = graph.resize(x, from, 64, fromSigned);
  const raised = fromSigned ? graph.op('smax', 64, wide, toSigned ? -largest - 1n : 0) : wide;
  return graph.resize(graph.op(fromSigned && toSigned ? 'smin' : 'umin', 64, raised, largest), 64, to);
}

function convert(call: Call, unsignedResult?: string, saturate?: string, rounding?: string): Value[] {
  const { graph, args, types, result, unsigned } = call;
  const [from, to] = [types[0].bits, result.bits];
  return args[0].map((x) => {
    if (types[0].kind !== 'float' && result.kind !== 'float')
      return saturate
        ? saturated(graph, x, from, to, !unsigned[0], !unsignedResult)
        : graph.resize(x, from, to, !unsigned[0]);
    const double =
      types[0].kind === 'float'
        ? graph.widen(x, from)
        : graph.op(unsigned[0] ? 'from_unsigned' : 'from_signed', from, x);
    if (result.kind === 'float') return graph.narrow(double, to, roundingOf(rounding));
    const whole = rounding ? graph.real(TO_WHOLE[roundingOf(rounding)], double) : double;
    return graph.op(unsignedResult ? 'to_unsigned' : 'to_signed', to, whole);
  });
}

export const fromBfloat16 = (graph: Graph, x: Value): Value => graph.op('shl', 32, x, 16);

/** A float without its lowest bits, rounded to the nearest, and to even at a tie. */
function shortened(graph: Graph, x: Value, dropped: number): Value {
  const isOdd = graph.op('and', 32, graph.op('lshr', 32, x, dropped), 1);
  const raised = graph.op('add', 32, graph.op('add', 32, x, 2 ** (dropped - 1) - 1), isOdd);
  return graph.select(graph.op('feq', 32, x, x), graph.op('lshr', 32, raised, dropped), 0x7fc00000 >> dropped);
}

export const toBfloat16 = (graph: Graph, x: Value): Value => shortened(graph, x, 16);

export const conversions: Builtin[] = [
  { name: /^convert_(u)?[a-z]+\d*(_sat)?(_rt[eznp])?$/, lower: convert },
  {
    name: /^intel_convert_as_bfloat16\d*_float\d*$/,
    lower: ({ graph, args }) => args[0].map((x) => fromBfloat16(graph, x)),
  },
  {
    name: /^intel_convert_bfloat16\d*_as_ushort\d*$/,
    lower: ({ graph, args }) => args[0].map((x) => toBfloat16(graph, x)),
  },
  {
    name: /^intel_convert_tfloat32\d*_as_float\d*$/,
    lower: ({ graph, args }) => args[0].map((x) => graph.op('shl', 32, shortened(graph, x, 13), 13)),
  },
];

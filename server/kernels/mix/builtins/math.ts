// Functions of floating-point numbers. They are worked out on doubles, and rounded once.
import type { Graph, Issue, Value } from '../machine/graph.ts';
import { compareFloats, elementwise, flopsIn } from '../machine/instructions.ts';
import { oneOf, pointerAt, type Builtin, type Call, type Lowered } from './call.ts';

type Real = Graph['real'];
type Formula = (f: Real, ...operands: Value[]) => Value;

const SIGN = -0;
const absolute: Formula = (f, x) => f('xor', x, f('and', x, SIGN));
const copySign: Formula = (f, x, y) => f('or', absolute(f, x), f('and', y, SIGN));
const clamp = (f: Real, x: Value, low: Value | number, high: Value | number): Value =>
  f('fmin', f('fmax', x, low), high);
const byMagnitude = (f: Real, x: Value, y: Value, ifLess: Value, ifMore: Value, tie: string): Value => {
  const [a, b] = [absolute(f, x), absolute(f, y)];
  return f('select', f('flt', a, b), ifLess, f('select', f('flt', b, a), ifMore, f(tie, x, y)));
};
const named = (names: string, make: (name: string) => Formula): Record<string, Formula> =>
  Object.fromEntries(names.split(' ').map((name) => [name, make(name)]));
const direct =
  (name: string): Formula =>
  (f, ...operands) =>
    f(name, ...operands);

/** These only pick or round, which is no FLOP. */
const PICKING: Record<string, Formula> = {
  ...named('floor ceil round rint trunc fmin fmax', direct),
  ...named('min minnum minimum', () => direct('fmin')),
  ...named('max maxnum maximum', () => direct('fmax')),
  fabs: absolute,
  copysign: copySign,
  clamp,
  sign: (f, x) => f('select', f('flt', 0, x), 1, f('select', f('flt', x, 0), -1, f('select', f('feq', x, x), x, 0))),
  step: (f, edge, x) => f('select', f('flt', x, edge), 0, 1),
  minmag: (f, x, y) => byMagnitude(f, x, y, x, y, 'fmin'),
  maxmag: (f, x, y) => byMagnitude(f, x, y, y, x, 'fmax'),
};

const FORMULAS: Record<string, Formula> = {
  ...PICKING,
  ...named('acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp exp10 exp2 expm1 fdim fmod', direct),
  ...named('hypot lgamma log log10 log1p log2 logb pow remainder sin sinh sqrt tan tanh tgamma', direct),
  ...named(
    'acospi asinpi atanpi atan2pi',
    (name) =>
      (f, ...all) =>
        f('fdiv', f(name.slice(0, -2), ...all), Math.PI),
  ),
  ...named('cospi sinpi tanpi', (name) => (f, x) => f(name.slice(0, -2), f('fmul', x, Math.PI))),
  ...named('pown powr powi', () => direct('pow')),
  rootn: (f, x, n) => copySign(f, f('pow', absolute(f, x), f('fdiv', 1, n)), x),
  ldexp: (f, x, n) => f('fmul', x, f('exp2', n)),
  rsqrt: (f, x) => f('fdiv', 1, f('sqrt', x)),
  recip: (f, x) => f('fdiv', 1, x),
  divide: direct('fdiv'),
  degrees: (f, x) => f('fmul', x, 180 / Math.PI),
  radians: (f, x) => f('fmul', x, Math.PI / 180),
  mix: (f, x, y, a) => f('fma', f('fsub', y, x), a, x),
  smoothstep(f, low, high, x) {
    const t = clamp(f, f('fdiv', f('fsub', x, low), f('fsub', high, low)), 0, 1);
    return f('fmul', f('fmul', t, t), f('fma', t, -2, 3));
  },
};

const exponentOf: Formula = (f, x) => f('select', f('feq', x, 0), 0, f('fadd', f('logb', x), 1));

/** What each returns, and what it stores through its last argument. */
const TWO_RESULTS: Record<string, [Formula, Formula]> = {
  sincos: [direct('sin'), direct('cos')],
  modf: [(f, x) => f('fsub', x, f('trunc', x)), direct('trunc')],
  fract: [(f, x) => f('fsub', x, f('floor', x)), direct('floor')],
  frexp: [(f, x) => f('fdiv', x, f('exp2', exponentOf(f, x))), exponentOf],
  lgamma_r: [direct('lgamma'), (f, x) => PICKING.sign(f, f('tgamma', x))],
  remquo: [direct('remainder'), (f, x, y) => f('fmod', f('rint', f('fdiv', x, y)), 128)],
};

const dot = (f: Real, a: Value[], b: Value[]): Value =>
  a.slice(1).reduce((sum, x, at) => f('fma', x, b[at + 1], sum), f('fmul', a[0], b[0]));
const length = (f: Real, a: Value[]): Value => f('sqrt', dot(f, a, a));

/** The result, and the FLOPs for vectors of `n` elements. */
const GEOMETRIC: Record<string, [(f: Real, a: Value[], b: Value[]) => Value[], (n: number) => number]> = {
  dot: [(f, a, b) => [dot(f, a, b)], (n) => 2 * n - 1],
  length: [(f, a) => [length(f, a)], (n) => 2 * n],
  distance: [
    (f, a, b) => [
      length(
        f,
        elementwise([a, b], (x, y) => f('fsub', x, y)),
      ),
    ],
    (n) => 3 * n,
  ],
  normalize: [
    (f, a) => elementwise([a, [length(f, a)]], (x, size) => f('select', f('feq', size, 0), x, f('fdiv', x, size))),
    (n) => 3 * n,
  ],
  cross: [
    (f, a, b) =>
      a.map((_, at) => {
        const [i, j] = [(at + 1) % 3, (at + 2) % 3];
        return at === 3 ? f('move', 0) : f('fsub', f('fmul', a[i], b[j]), f('fmul', a[j], b[i]));
      }),
    () => 9,
  ],
};

const COMPARISONS: Record<string, string> = {
  isequal: 'oeq',
  isnotequal: 'une',
  isgreater: 'ogt',
  isgreaterequal: 'oge',
  isless: 'olt',
  islessequal: 'ole',
  islessgreater: 'one',
  isordered: 'ord',
  isunordered: 'uno',
};
const SMALLEST_NORMAL: Record<number, number> = { 16: 2 ** -14, 32: 2 ** -126, 64: 2 ** -1022 };

function holds({ graph, types: [{ bits }] }: Call, name: string, x: Value, y = x): Value {
  const f = graph.real;
  if (name in COMPARISONS || name === 'isnan') return compareFloats(graph, COMPARISONS[name] ?? 'uno', 64, x, y);
  if (name === 'signbit') return graph.op('lshr', 64, x, 63);
  if (name === 'isinf') return f('feq', absolute(f, x), Infinity);
  const finite = f('flt', absolute(f, x), Infinity);
  return name === 'isfinite' ? finite : f('and', finite, f('fle', SMALLEST_NORMAL[bits], absolute(f, x)));
}

/** The arguments that are numbers, as doubles. */
function doubles({ graph, args, types }: Call): Value[][] {
  return types.flatMap(({ kind, bits }, at) =>
    kind === 'pointer'
      ? []
      : [args[at].map((x) => (kind === 'float' ? graph.widen(x, bits) : graph.op('from_signed', bits, x)))],
  );
}

const evaluate = (call: Call, formula: Formula): Value[] =>
  elementwise(doubles(call), (...operands) => formula(call.graph.real, ...operands));
const rounded = ({ graph, result }: Call, values: Value[]): Value[] => values.map((x) => graph.narrow(x, result.bits));
const flopsEach =
  (flops: number) =>
  ({ result }: Call): Issue['work'] =>
    flopsIn(result, flops * result.length);

export const math: Builtin[] = [
  {
    name: /^(?:fma|mad|llvm\.fma|llvm\.fmuladd)$/,
    lower: ({ graph, args, result }) => elementwise(args, (...operands) => graph.op('fma', result.bits, ...operands)),
    work: flopsEach(2),
  },
  {
    name: new RegExp(`^(?:native_|half_|llvm\\.)?(${Object.keys(FORMULAS).join('|')})$`),
    lower: (call, name) => rounded(call, evaluate(call, FORMULAS[name])),
    work: (call, name) => flopsEach(name in PICKING ? 0 : name === 'mix' ? 3 : 1)(call),
  },
  {
    name: oneOf(Object.keys(TWO_RESULTS)),
    lower(call: Call, name: string): Lowered {
      const { graph, args, result } = call;
      const [returned, stored] = TWO_RESULTS[name].map((formula) => evaluate(call, formula));
      const isInteger = /frexp|lgamma_r|remquo/.test(name);
      const values = isInteger ? stored.map((x) => graph.op('to_signed', 32, x)) : rounded(call, stored);
      graph.store(pointerAt(call, args.length - 1), isInteger ? 32 : result.bits, values);
      return rounded(call, returned);
    },
    work: flopsEach(1),
  },
  {
    name: new RegExp(`^(?:fast_)?(${Object.keys(GEOMETRIC).join('|')})$`),
    lower: (call, name) => rounded(call, GEOMETRIC[name][0](call.graph.real, ...(doubles(call) as [Value[], Value[]]))),
    work: ({ types: [type] }, name) => flopsIn(type, GEOMETRIC[name][1](type.length)),
  },
  {
    name: oneOf([...Object.keys(COMPARISONS), 'isnan', 'isinf', 'isfinite', 'isnormal', 'signbit']),
    // True is 1 for a scalar, and all bits set in a vector.
    lower: (call, name) =>
      elementwise(doubles(call), (x, y) =>
        call.graph.resize(holds(call, name, x, y), 1, call.result.bits, call.result.length > 1),
      ),
  },
  { name: /^ilogb$/, lower: (call) => evaluate(call, direct('logb')).map((x) => call.graph.op('to_signed', 32, x)) },
  {
    name: /^nan$/,
    lower: (call) =>
      rounded(
        call,
        call.args[0].map(() => call.graph.real('move', NaN)),
      ),
  },
  {
    name: /^nextafter$/,
    lower: ({ graph, args, result: { bits } }) =>
      elementwise(args, (x, y) => {
        const outwards = graph.op('eq', 1, graph.op('flt', bits, x, y), graph.op('flt', bits, 0, x));
        const smallest = graph.op('or', bits, graph.op('and', bits, y, 1n << BigInt(bits - 1)), 1);
        const next = graph.select(
          graph.op('feq', bits, x, 0),
          smallest,
          graph.op('add', bits, x, graph.select(outwards, 1, -1)),
        );
        return graph.select(graph.op('feq', bits, x, y), y, next);
      }),
    work: flopsEach(1),
  },
];

// Changes to the user's own text and options. Each is compiled from the changed launch, so what is timed is what is applied.
import { listed } from '../../../../shared/base/words.ts';
import type { Fix } from '../../../../shared/verdict/evidence.ts';
import { subscriptsOf } from '../code/accesses.ts';
import { parametersOf, type KernelCode } from '../code/kernel-code.ts';
import {
  Unsuitable,
  bare,
  conditionOf,
  contains,
  descendants,
  lengthsOf,
  type Node,
  type Span,
} from '../code/syntax.ts';
import { Taint } from '../code/taint.ts';
import { ignoresGroups } from './sizes.ts';
import { checked, locate, suspected, type Design, type Subject, type Variant } from './variant.ts';

const DOUBLE_LITERAL = /(?<![\w.])(?:(?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?|\d+e[+-]?\d+)(?![\w.])/gi;
const DOUBLE_CONSTANT = /\bM_(?:E|LOG2E|LOG10E|LN2|LN10|PI|PI_[24]|[12]_PI|2_SQRTPI|SQRT2|SQRT1_2)\b/g;
const REGISTER_LIMIT = /-cl-nv-maxrregcount=\d+|-cl-intel-128-GRF-per-thread/g;
const FAST_MATH = '-cl-fast-relaxed-math';
const LARGE_REGISTER_FILE = 256;

/** The user's file, with the code of some lines changed. Comments at their ends are left alone. */
function editLines({ launch }: Subject, edit: (code: string, line: number) => string): Fix['launch'] {
  const text = launch.files[launch.source];
  const edited = text
    .split('\n')
    .map((line, at) => line.replace(/^.*?(?=\/\/|\r|$)/, (code) => edit(code, at + 1)))
    .join('\n');
  if (edited === text) throw new Unsuitable(`what would change is in a macro or a header`);
  return { files: { [launch.source]: edited } };
}

async function variantWith(subject: Subject, change: string, fix: Fix['launch']): Promise<Variant> {
  const { plain, options, main } = await subject.prepare(fix);
  return { change, fix, text: plain, options, step: main, needsSameOutputs: true, isPartial: true };
}

const isIn = (code: KernelCode, spans: Span[], line: number): boolean =>
  spans.some((span) => code.holdsLine(span, line));

export const padding: Design = {
  kinds: suspected('bank-conflicts'),
  change: 'Pad the rows',
  keepsOutputs: true,
  isSureCure: true,
  async variants(subject) {
    const code = await subject.code();
    const conflicting = subject.mix?.accesses.filter(({ bankConflicts }) => bankConflicts > 0) ?? [];
    const tiles = [...new Set(locate(code, conflicting).flatMap(({ access }) => code.memoryOf(access)))].flatMap(
      ({ declaration, argument }) => (declaration && !argument && lengthsOf(declaration).length > 1 ? declaration : []),
    );
    // A tile that is also reached through a pointer counts on the length of its rows.
    const subscripted = new Set(code.accesses.map(({ node }) => bare(subscriptsOf(node).base)));
    const isPlain = ({ id }: Node): boolean =>
      code.nodes.every((node) => node.kind !== 'DeclRefExpr' || node.id !== id || subscripted.has(node));
    const rowStrided = conflicting.filter(({ strides }) => Math.abs(strides[0]?.bytes ?? 0) >= 32);
    const padded = tiles.filter((tile) => isPlain(tile) && rowStrided.some(({ buffer }) => buffer === tile.name));
    if (padded.length === 0) return [];
    const pad = (text: string, { name }: Node): string =>
      text.replace(
        new RegExp(`(\\b${name}\\s*(?:\\[[^\\]]*\\]\\s*)+\\[)([^\\]]*)\\]`),
        (_, start: string, length: string) => `${start}${/[<>?&|^]/.test(length) ? `(${length})` : length} + 1]`,
      );
    const fix = editLines(subject, (text, line) =>
      padded.filter((tile) => code.holdsLine(tile, line)).reduce(pad, text),
    );
    return [await variantWith(subject, `Pad the rows of ${listed(padded.map(({ name }) => name!))}`, fix)];
  },
};

/** The same work-items run, so every access is one that the original makes. */
export const swappedAxes: Design = {
  kinds: (subject) => {
    const { main, setup } = subject.prepared;
    const isFree =
      main.global.length > 1 && ignoresGroups(subject) && setup.every(({ kernel }) => kernel !== main.kernel);
    return isFree ? suspected('uncoalesced')(subject) : [];
  },
  change: 'Swap dimensions 0 and 1',
  keepsOutputs: true,
  async variants(subject) {
    const code = await subject.code();
    const calls = code.calls(/^get_global_/);
    let swapped = 0;
    const { files } = editLines(subject, (text, line) =>
      text.replace(/(get_global_(?:id|size)\s*\(\s*)([012])(?=u?\s*\))/gi, (all, start: string, axis: string) => {
        if (!code.holdsLine(code.kernel, line)) return all;
        swapped++;
        return start + '102'[Number(axis)];
      }),
    );
    if (swapped !== calls.length || !calls.every((call) => contains(code.kernel, call))) return [];
    const { global, local } = code.step;
    const other = [global[1], global[0], ...global.slice(2)];
    const fits = local.every((size, axis) => other[axis] % size === 0);
    const sizes = { global: other, local: fits ? local : [local[1], local[0], ...local.slice(2)] };
    // Sizes that stay as they are keep their expressions.
    const fix = { files, ...(global[0] !== global[1] && sizes) };
    return [await variantWith(subject, 'Swap dimensions 0 and 1', fix)];
  },
};

/** Other rounding may move a loop's end a little. A test of integers beside it still ends the loop. */
function checkRounding(code: KernelCode, values: Node[]): void {
  const rounded = new Taint(code, values);
  const countsToo = (loop: Node): boolean =>
    descendants(conditionOf(loop) ?? loop).some(
      ({ operator = '', children }) => /^[<>]=?$/.test(operator) && /\b(int|long)\b/.test(children[0].plainType),
    );
  if (code.accesses.some((access) => checked(rounded, countsToo).changesAddress(access)))
    throw new Unsuitable('an address depends on the rounding');
}

const isDouble = ({ plainType }: Node): boolean => /\bdouble/.test(plainType);

export const singlePrecision: Design = {
  kinds: suspected('fp64'),
  change: 'Compute in single precision',
  keepsOutputs: true,
  async variants(subject) {
    const code = await subject.code();
    const inMemory = code.accesses.some(
      (access) => isDouble(access.pointer ?? access.node) && code.memoryOf(access)[0]?.argument,
    );
    if (inMemory || parametersOf(code.kernel).some(isDouble))
      throw new Unsuitable('the kernel’s arguments hold doubles');
    checkRounding(code, code.nodes.filter(isDouble));
    const fix = editLines(subject, (text, line) =>
      isIn(code, code.functions, line) || /^\s*#\s*define\b/.test(text)
        ? text
            .replace(DOUBLE_LITERAL, '$&f')
            .replace(DOUBLE_CONSTANT, '$&_F')
            .replace(/\b(convert_)?double(?=\d*\b)/g, '$1float')
        : text,
    );
    return [
      {
        ...(await variantWith(subject, 'Compute in single precision', fix)),
        needsSameOutputs: false,
        isPartial: false,
      },
    ];
  },
};

const isReal = ({ plainType }: Node): boolean => /\b(half|float|double)/.test(plainType) && !/[*[]/.test(plainType);

/** A CPU's functions say nothing of a GPU's. */
export const fastMath: Design = {
  kinds: (subject) => (subject.hardware.dialect === 'cpu' ? [] : suspected('slow-math')(subject)),
  change: 'Allow less exact math',
  keepsOutputs: true,
  async variants(subject) {
    const { launch, mix } = subject;
    const ofIntegers = mix?.slowMath.filter(({ operation }) => operation === 'integer division') ?? [];
    if (launch.options.includes(FAST_MATH) || ofIntegers.length === mix?.slowMath.length) return [];
    const code = await subject.code();
    checkRounding(code, code.nodes.filter(isReal));
    const options = `${launch.options} ${FAST_MATH}`.trim();
    const variant = await variantWith(subject, `Allow less exact math, with ${FAST_MATH}`, { options });
    return [{ ...variant, needsSameOutputs: false, isPartial: ofIntegers.length > 0 }];
  },
};

export const moreRegisters: Design = {
  kinds: suspected('spills'),
  change: 'Allow more registers',
  keepsOutputs: true,
  async variants(subject) {
    const { launch, hardware, facts } = subject;
    const unlimited = launch.options.replace(REGISTER_LIMIT, '').trim();
    if (unlimited !== launch.options.trim())
      return [await variantWith(subject, 'Lift the limit on registers', { options: unlimited })];
    if (hardware.dialect !== 'intel' || (facts.registers ?? 0) >= LARGE_REGISTER_FILE) return [];
    const options = `${launch.options} -cl-intel-256-GRF-per-thread`.trim();
    return [await variantWith(subject, 'Use the large register file', { options })];
  },
};

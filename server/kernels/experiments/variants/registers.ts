// Variants in which private arrays take few registers and no memory.
import { product } from '../../../../shared/base/numbers.ts';
import { listed } from '../../../../shared/base/words.ts';
import type { KernelFacts } from '../../../../shared/kernels/device.ts';
import { subscriptsOf, type Access } from '../code/accesses.ts';
import type { Cell, KernelCode } from '../code/kernel-code.ts';
import { countedLoop } from '../code/loops.ts';
import { Rewrite } from '../code/rewrite.ts';
import { Unsuitable, ancestors, bare, descendants, isAssignment, lengthsOf, type Node } from '../code/syntax.ts';
import { Taint } from '../code/taint.ts';
import { checked, suspected, type Design, type Subject, type Variant } from './variant.ts';

/** The elements that a folded array keeps, and the turns of a loop that compilers unroll unasked. */
const FEW = 16;

const elementsOf = ({ declaration }: Cell): number => product(lengthsOf(declaration!));
const isConstant = (index: Node): boolean =>
  descendants(index).every(({ isLvalue, kind }) => !isLvalue && kind !== 'CallExpr');
const indicesOf = ({ node }: Access): Node[] => subscriptsOf(node).subscripts.map(({ children }) => children[1]);

/** With the structs that hold one. */
function privateArrays(code: KernelCode): Cell[] {
  const decayed = code.nodes.filter(({ operator }) => operator === 'ArrayToPointerDecay');
  const arrays = new Set(decayed.flatMap((node) => code.targetsOf(node)));
  return [...arrays].filter(({ space, declaration }) => space === 'private' && declaration?.kind === 'VarDecl');
}

function accessesTo(code: KernelCode, arrays: Cell[]): Access[] {
  return code.accesses.filter((access) => {
    const memory = code.memoryOf(access);
    return access.form === 'plain' && memory.length > 0 && memory.every((cell) => arrays.includes(cell));
  });
}

/** Whether unrolling the loops around it would make it a constant. */
function unrolls(code: KernelCode, index: Node): boolean {
  const loops = ancestors(index).flatMap((node) => countedLoop(code, node) ?? []);
  const counters = loops.filter(({ end }) => isConstant(end)).map(({ counter }) => counter.id);
  return descendants(index).every(({ kind, id }) => kind !== 'DeclRefExpr' || counters.includes(id));
}

/** A store that the next one overwrites would be deleted, and with it the work that made its value. */
function keepStored(rewrite: Rewrite, access: Access): void {
  const { code } = rewrite;
  const store = ancestors(access.node).find(isAssignment)!;
  if (access.reads || !store.parent!.kind.endsWith('Stmt') || isConstant(store.children[1])) return;
  const [array] = code.memoryOf(access);
  if (descendants(store.children[1]).some((node) => node.isLvalue && code.cellsOf(node).includes(array))) return;
  const isVector = store.plainType.includes('vector');
  if (isVector || /^(unsigned )?(char|short|int|long|half|float|double)$/.test(store.plainType))
    rewrite.wrap(store, 'zescope->sink += as_uint((float)(', `)${isVector ? '.s0' : ''})`);
}

function variantOf(rewrite: Rewrite, arrays: Cell[], change: (names: string) => string): Variant {
  if (arrays.length === 0) throw new Unsuitable('no private array is the cause');
  // A compiler may drop whatever comes of an undefined value.
  for (const { declaration } of arrays)
    if (declaration!.children.length === 0) rewrite.wrap(declaration!, '', ' = {0}');
  const { text, stepFor } = rewrite.finish(checked(new Taint(rewrite.code, [], arrays)));
  return {
    change: change(listed(arrays.map(({ name }) => name))),
    text,
    step: stepFor(rewrite.code.step),
    isRewritten: true,
  };
}

const halves =
  ({ facts }: Subject, fact: 'privateBytes' | 'spillBytes') =>
  (after: KernelFacts): boolean =>
    (after[fact] ?? 0) <= (facts[fact] ?? 0) / 2;

/** Every index becomes 0. It is still worked out, and it stirs the element, so that no read is like the last. */
export const inRegisters: Design = {
  kinds: suspected('private-memory'),
  change: 'Keep the private arrays in registers',
  async variants(subject) {
    const code = await subject.code();
    const all = privateArrays(code);
    const indexed = all.filter((array) =>
      accessesTo(code, [array]).some((access) => indicesOf(access).some((index) => !unrolls(code, index))),
    );
    const arrays = indexed.length > 0 ? indexed : all.filter((array) => elementsOf(array) > FEW);
    const rewrite = new Rewrite(code, subject.width);
    for (const access of accessesTo(code, arrays).filter((one) => !indicesOf(one).every(isConstant))) {
      const { base } = subscriptsOf(access.node);
      if (descendants(base).some((node) => node.kind === 'CallExpr' || isAssignment(node))) continue;
      const word = /\b(char|short|half|bool)\b/.test(access.node.plainType) ? 'uchar' : 'uint';
      const stir = rewrite.define(
        'int',
        `__private ${word}* first, uint index`,
        '*first ^= index & zescope->zero; return 0;',
      );
      for (const index of indicesOf(access))
        rewrite.wrap(index, `${stir}((__private ${word}*)(${code.textOf(bare(base))}), (`, '), zescope)');
      keepStored(rewrite, access);
    }
    const variant = variantOf(rewrite, arrays, (names) => `Keep ${names} in registers`);
    return [{ ...variant, isCured: halves(subject, 'privateBytes') }];
  },
};

/** Indices wrap around early, as they would with a smaller tile. Those that unrolling makes constant stay so. */
export const folded: Design = {
  kinds: suspected('spills'),
  change: 'Keep fewer values alive',
  async variants(subject) {
    const code = await subject.code();
    const arrays = privateArrays(code).filter((array) => elementsOf(array) > FEW);
    const rewrite = new Rewrite(code, subject.width);
    for (const access of accessesTo(code, arrays)) {
      const indices = indicesOf(access);
      const kept = Math.max(2, Math.floor(FEW ** (1 / indices.length)));
      for (const index of indices) rewrite.wrap(index, '(uint)(', `) % ${kept}`);
      keepStored(rewrite, access);
    }
    const variant = variantOf(rewrite, arrays, (names) => `Keep only ${FEW} elements of ${names} alive`);
    return [{ ...variant, isCured: halves(subject, 'spillBytes') }];
  },
};

import type { IsaKernel } from '../../../shared/kernels/isa/listing.ts';
import { reachedFrom, type Outline } from '../source/outline.ts';
import type { Token } from '../source/tokens.ts';

const WORD = /^[A-Za-z_]\w*$/;
const OTHER_SPACE = /^(__)?(local|constant)$/;
const BEFORE_EXPRESSION = /^(return|else|do|case|sizeof)$/;

/** The names that `TYPE a[…], b[…];` declares in a function's body, unless they are __local or __constant. */
function declaredArrays(body: Token[]): Token[] {
  const arrays: Token[] = [];
  let [first, depth] = [0, 0];
  body.forEach((token, at) => {
    if (/^[;{}]$/.test(token.text)) [first, depth] = [at + 1, 0];
    depth += Number(/^[([]$/.test(token.text)) - Number(/^[)\]]$/.test(token.text));
    if (depth > 0 || at === first || body[at + 1]?.text !== '[' || !WORD.test(token.text)) return;
    const [head, before] = [body.slice(first, at).map(({ text }) => text), body[at - 1].text];
    const declares = WORD.test(head[0]) && WORD.test(head[1] ?? token.text) && !BEFORE_EXPRESSION.test(head[0]);
    if (declares && (before === ',' || WORD.test(before)) && !head.some((text) => OTHER_SPACE.test(text)))
      arrays.push(token);
  });
  return arrays;
}

function bodiesOf(source: Outline, kernel: string, mainFile: string): Token[][] {
  return reachedFrom(source, kernel).map(({ body, last }) =>
    source.tokens.slice(body, last).filter(({ file }) => file === mainFile),
  );
}

/** Every private array of a kernel and of the functions that it calls. */
export const declaredIn = (source: Outline, kernel: string, mainFile: string): IsaKernel['privateArrays'] =>
  bodiesOf(source, kernel, mainFile)
    .flatMap(declaredArrays)
    .map(({ text, line }) => ({ name: text, line }));

/** The compiler does not say which variables it put in memory, so these are the arrays named where it accesses some. */
export function privateArrays(
  source: Outline,
  { name, lines }: IsaKernel,
  mainFile: string,
): IsaKernel['privateArrays'] {
  const accessing = new Set(lines.filter((one) => one.privateReads + one.privateWrites > 0).map(({ line }) => line));
  return bodiesOf(source, name, mainFile).flatMap((tokens) => {
    const named = new Set(tokens.filter(({ line }) => accessing.has(line)).map(({ text }) => text));
    return declaredArrays(tokens)
      .filter(({ text }) => named.has(text))
      .map(({ text, line }) => ({ name: text, line }));
  });
}

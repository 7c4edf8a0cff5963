import { group as groupBy } from 'd3-array';
import { remember } from '../../../shared/base/remember.ts';
import { applyEdits, closing, erase, opensBracket, tokenize, type Token } from './tokens.ts';

/** A function's prototype or definition. The numbers are token indexes. */
export interface FunctionOutline {
  name: string;
  isKernel: boolean;
  first: number;
  last: number;
  /** The parenthesis that opens its parameters. */
  parameters: number;
  /** The brace that opens its body, if it has one. */
  body?: number;
}

/** Preprocessed source and where its functions lie. */
export interface Outline {
  text: string;
  tokens: Token[];
  functions: FunctionOutline[];
}

const NOT_A_FUNCTION = /^(__attribute(__)?|_Alignas|_Static_assert|_*typeof_*|_*asm_*)$/;
export const isKernelKeyword = ({ text }: Token): boolean => text === 'kernel' || text === '__kernel';

/** Reads one declaration at file scope. It is a function if it has `parameters`. */
function readDeclaration(tokens: Token[], first: number): { last: number; parameters?: number; body?: number } {
  let parameters: number | undefined;
  let isData = false;
  for (let at = first; at < tokens.length; at++) {
    const { text } = tokens[at];
    if (text === ';') return { last: at, parameters };
    if (text === '{' && parameters !== undefined) return { last: closing(tokens, at), parameters, body: at };
    if (text === '=' || text === 'typedef') isData = true;
    if (text === '(' && !isData && at > first && !NOT_A_FUNCTION.test(tokens[at - 1].text)) parameters ??= at;
    if (opensBracket(tokens[at])) at = closing(tokens, at);
  }
  return { last: tokens.length - 1 };
}

export function outline(text: string, tokens = tokenize(text)): Outline {
  const functions: FunctionOutline[] = [];
  for (let first = 0; first < tokens.length; first++) {
    if (tokens[first].text.startsWith('#')) continue;
    const { last, parameters, body } = readDeclaration(tokens, first);
    if (parameters !== undefined) {
      const isKernel = tokens.slice(first, parameters).some(isKernelKeyword);
      functions.push({ name: tokens[parameters - 1].text, isKernel, first, last, parameters, body });
    }
    first = last;
  }
  return { text, tokens, functions };
}

export const tokensOf = ({ tokens }: Outline, { first, last }: FunctionOutline): Token[] =>
  tokens.slice(first, last + 1);

/** The indexes of the names of the functions that one function calls. */
export function callsIn({ tokens }: Outline, { body, last }: FunctionOutline): number[] {
  const calls: number[] = [];
  for (let at = body ?? last; at < last; at++) if (tokens[at + 1].text === '(') calls.push(at);
  return calls;
}

/** The calls that some functions make, by the name that they call. */
export function callsByCallee(
  source: Outline,
  callers: FunctionOutline[],
): Map<string, { caller: FunctionOutline; call: number }[]> {
  const calls = callers.flatMap((caller) => callsIn(source, caller).map((call) => ({ caller, call })));
  return groupBy(calls, ({ call }) => source.tokens[call].text);
}

const definitionsByName = new WeakMap<Outline, Map<string, FunctionOutline[]>>();

/** Overloads share a name. */
export function definitionsOf(source: Outline, wanted: string): FunctionOutline[] {
  const definitions = remember(definitionsByName, source, ({ functions }) =>
    groupBy(
      functions.filter(({ body }) => body !== undefined),
      ({ name }) => name,
    ),
  );
  return definitions.get(wanted) ?? [];
}

/** A kernel's definition, and those of all the functions that it calls, directly or not. */
export function reachedFrom(source: Outline, ...kernels: string[]): FunctionOutline[] {
  const names = new Set(kernels);
  const reached: FunctionOutline[] = [];
  for (const name of names) {
    for (const definition of definitionsOf(source, name)) {
      reached.push(definition);
      for (const call of callsIn(source, definition)) names.add(source.tokens[call].text);
    }
  }
  return reached;
}

/** The text without the definitions that these kernels never reach, which a driver would only spend time on. */
export function textFor(source: Outline, kernels: string[]): string {
  const { text, tokens, functions } = source;
  // A block at file scope, as in `= ^{ f(); }`, may call what no function does.
  if (tokens.some((token, at) => token.text === '^' && tokens[at - 1]?.text === '=')) return text;
  const reached = new Set(reachedFrom(source, ...kernels));
  const unused = functions.filter((one) => one.body !== undefined && !reached.has(one));
  return applyEdits(
    text,
    unused.map(({ first, last }) => erase(text, tokens[first], tokens[last])),
  );
}

/** Every token of the code that a kernel can run. */
export function codeOf(source: Outline, kernel: string): string[] {
  return reachedFrom(source, kernel).flatMap((definition) => tokensOf(source, definition).map(({ text }) => text));
}
